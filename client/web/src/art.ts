// The colours and textures of looks. The terms are glTF's, and colours are linear, from 0 to 1.
import { deinterleave } from './layouts.js';
import type { Fields, Layout } from './layouts.js';
import type { Mesh } from './types.js';

export type Colour = [r: number, g: number, b: number, a: number];

export interface Texture {
  /** For `Race.image`. Equal images have one index. */
  image: number;
  wrapU: 'repeat' | 'clamp' | 'mirror';
  wrapV: Texture['wrapU'];
  /** Whether it is magnified without smoothing. */
  nearest: boolean;
}

export interface SurfaceMaterial {
  /** Multiply it by its texture, and by each vertex's colour. */
  colour: Colour;
  emissive: Colour;
  metallic: number;
  roughness: number;
  alphaMode: 'opaque' | 'mask' | 'blend';
  alphaCutoff: number;
  doubleSided: boolean;
  unlit: boolean;
  /** The images of this and the next are in sRGB. */
  colourTexture: Texture | null;
  emissiveTexture: Texture | null;
  normalTexture: Texture | null;
  /** Roughness in green, and metal in blue. */
  metallicRoughnessTexture: Texture | null;
}

/** The triangles of a piece that have one material. */
export interface Surface extends Mesh {
  material: SurfaceMaterial;
  /** Two numbers for each vertex, from the top left of an image. */
  uvs: Float32Array;
  /** Four for each vertex. */
  colours: Float32Array;
}

/** It may come from another player: its size in pixels has been checked, but it may fail to decode. */
export interface ArtImage {
  type: 'image/png' | 'image/jpeg';
  width: number;
  height: number;
  file: Uint8Array<ArrayBuffer>;
}

// As in the enums of art.h.
const wraps = ['repeat', 'clamp', 'mirror'] as const;
const alphaModes = ['opaque', 'mask', 'blend'] as const;

function readTexture(f: Fields): Texture | null {
  const image = f.index();
  const sampler = { wrapU: wraps[f.i32()] ?? 'repeat', wrapV: wraps[f.i32()] ?? 'repeat', nearest: f.flag() };
  return image === null ? null : { image, ...sampler };
}

const readColour = (f: Fields): Colour => [f.f32(), f.f32(), f.f32(), f.f32()];

/** @internal */
export const surfaceMaterial: Layout<SurfaceMaterial> = {
  size: 120,
  read: (f) => ({
    colour: readColour(f), emissive: readColour(f), metallic: f.f32(), roughness: f.f32(),
    alphaMode: alphaModes[f.i32()] ?? 'opaque', alphaCutoff: f.f32(), doubleSided: f.flag(), unlit: f.flag(),
    colourTexture: readTexture(f), emissiveTexture: readTexture(f), normalTexture: readTexture(f),
    metallicRoughnessTexture: readTexture(f),
  }),
};

/** @internal */
export const imageFacts: Layout<Omit<ArtImage, 'file'>> = {
  size: 12,
  read: (f) => ({ type: f.i32() === 0 ? 'image/png' : 'image/jpeg', width: f.u32(), height: f.u32() }),
};

/** @internal */
export const surfaceVertexBytes = 48;

/** @internal */
export function surfaceOf(material: SurfaceMaterial, vertices: ArrayBuffer): Surface {
  return { material, ...deinterleave(vertices, { positions: 3, normals: 3, uvs: 2, colours: 4 }) };
}
