// A designer's own colours and textures.
import {
  BufferAttribute, BufferGeometry, ClampToEdgeWrapping, Color, DoubleSide, EventDispatcher, FrontSide, Group,
  LinearFilter, Mesh, MeshBasicMaterial, MeshStandardMaterial, MirroredRepeatWrapping, NearestFilter, NoColorSpace,
  RepeatWrapping, SRGBColorSpace, Texture as GpuTexture, Vector2,
} from 'three';

import type { Surface, SurfaceMaterial, Texture } from 'pitwall';
import type { Race } from '../race.js';

const wraps = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };
/** The scene has no surroundings for metal to mirror, so pure metal would be black. */
const mostMetal = 0.4;

/** Decodes each image of a race once, and says when a picture would gain by being drawn again. */
class Images extends EventDispatcher<{ decoded: object }> {
  private readonly decoded = new Map<number, Promise<GpuTexture | undefined>>();

  constructor(private race: Race) {
    super();
  }

  /** `use` is never called for an image that does not decode, so its surface keeps its plain colour. */
  load({ image, wrapU, wrapV, nearest }: Texture, isColour: boolean, use: (map: GpuTexture) => void): void {
    const decoded = this.decoded.get(image) ?? this.decode(image);
    this.decoded.set(image, decoded);
    void decoded.then((shared) => {
      if (!shared) return;
      use(Object.assign(shared.clone(), {
        wrapS: wraps[wrapU], wrapT: wraps[wrapV], magFilter: nearest ? NearestFilter : LinearFilter,
        colorSpace: isColour ? SRGBColorSpace : NoColorSpace,
      }));
      this.dispatchEvent({ type: 'decoded' });
    });
  }

  private async decode(index: number): Promise<GpuTexture | undefined> {
    const { file, type } = this.race.image(index);
    const bitmap = await createImageBitmap(new Blob([file], { type }),
      { premultiplyAlpha: 'none', colorSpaceConversion: 'none' }).catch(() => undefined);
    return bitmap && Object.assign(new GpuTexture(bitmap), { flipY: false, anisotropy: 4 });
  }
}

const imagesByRace = new WeakMap<Race, Images>();

export function imagesOf(race: Race): Images {
  const images = imagesByRace.get(race) ?? new Images(race);
  imagesByRace.set(race, images);
  return images;
}

const linear = ([r, g, b]: SurfaceMaterial['colour']) => new Color(r, g, b);

function materialOf(given: SurfaceMaterial, images: Images): MeshBasicMaterial | MeshStandardMaterial {
  const shared = {
    vertexColors: true, side: given.doubleSided ? DoubleSide : FrontSide,
    opacity: given.colour[3], transparent: given.alphaMode === 'blend', depthWrite: given.alphaMode !== 'blend',
    alphaTest: given.alphaMode === 'mask' ? given.alphaCutoff : 0,
  };
  const material = given.unlit ? new MeshBasicMaterial(shared) : new MeshStandardMaterial({
    ...shared, metalness: mostMetal * given.metallic, roughness: given.roughness,
    emissive: given.emissiveTexture ? 0 : linear(given.emissive),
    // glTF's V runs down an image, and the green of its normal maps points up.
    normalScale: new Vector2(1, -1),
  });
  const dress = (texture: Texture | null, isColour: boolean, changes: (map: GpuTexture) => object) => {
    if (texture) images.load(texture, isColour, (map) => Object.assign(material, changes(map), { needsUpdate: true }));
  };
  dress(given.colourTexture, true, (map) => ({ map }));
  if (given.unlit) return material;
  dress(given.emissiveTexture, true, (map) => ({ emissiveMap: map, emissive: linear(given.emissive) }));
  dress(given.normalTexture, false, (map) => ({ normalMap: map }));
  dress(given.metallicRoughnessTexture, false, (map) => ({ metalnessMap: map, roughnessMap: map }));
  return material;
}

/** The surfaces of one piece. */
export class ArtModel extends Group {
  private readonly coats: { shown: Color; fresh: Color }[] = [];

  /** Nothing for a piece that has no art. */
  static of(race: Race, piece: number): ArtModel | undefined {
    const surfaces = race.surfaces(piece);
    return surfaces.length > 0 ? new ArtModel().cover(surfaces, imagesOf(race)) : undefined;
  }

  /** Moves each surface's colour `share` of the way to this one. */
  tint(colour: Color, share: number): void {
    for (const { shown, fresh } of this.coats) shown.lerpColors(fresh, colour, share);
  }

  private cover(surfaces: Surface[], images: Images): this {
    for (const { material: given, positions, normals, uvs, colours } of surfaces) {
      const material = materialOf(given, images);
      this.coats.push({ shown: material.color.copy(linear(given.colour)), fresh: linear(given.colour) });
      this.add(new Mesh(new BufferGeometry()
        .setAttribute('position', new BufferAttribute(positions, 3))
        .setAttribute('normal', new BufferAttribute(normals, 3))
        .setAttribute('uv', new BufferAttribute(uvs, 2))
        .setAttribute('color', new BufferAttribute(colours, 4)), material));
    }
    return this;
  }
}
