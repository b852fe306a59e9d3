import {
  Box3, BufferAttribute, BufferGeometry, Color, DoubleSide, EdgesGeometry, FrontSide, Group,
  LineBasicMaterial, LineSegments, Mesh, MeshBasicMaterial, MeshLambertMaterial,
  MeshPhongMaterial, Quaternion, Vector3,
} from 'three';
import type { Object3D } from 'three';

import type { Mesh as Triangles, Piece, PieceState } from 'pitwall';
import { materialColours, seatColour } from '../palette.js';
import type { Race } from '../race.js';
import { bolt, racingBody, rims } from './bodywork.js';
import { ArtModel } from './looks.js';
import { grain } from './textures.js';

/** A piece that moves further than this in a frame was put there, and did not travel. */
const longestMove = 0.6;
const scorched = new Color('#1c1a1a');

function geometryOf({ positions, normals }: Triangles): BufferGeometry {
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('normal', new BufferAttribute(normals, 3));
}

function trackColour({ kind, material }: Piece): string {
  if (kind === 'obstacle') return '#ff9d1f';
  // The hobby's courses are of pale plastic, though a car's is dark.
  return material === 'abs' ? (kind === 'wall' ? '#7db4fa' : '#e3e8f0') : materialColours[material];
}

/** A brake, a damper and a stay are bodies too, and only the largest, the shell, is painted. */
function partColour(race: Race, { kind, material, seat }: Piece, index: number): string {
  const bulk = (piece: number) => {
    const { x, y, z } = new Box3().setFromArray(race.mesh(piece, 'colliders').positions).getSize(new Vector3());
    return x * y * z;
  };
  const isShell = kind === 'body' && race.pieces.every((other, at) =>
    other.seat !== seat || other.kind !== 'body' || bulk(at) <= 2 * bulk(index));
  if (isShell || kind === 'roller' || kind === 'dart') return seatColour(seat ?? 0);
  return materialColours[kind === 'tire' ? 'rubber' : kind === 'motor' ? 'aluminium' : material];
}

function trackLook(piece: Piece, triangles: Triangles): Mesh {
  const geometry = geometryOf(triangles);
  const color = trackColour(piece);
  const material = new MeshLambertMaterial({ color, side: DoubleSide });
  if (piece.kind === 'road') {
    const fromAbove = triangles.positions.filter((_, index) => index % 3 !== 1);
    geometry.setAttribute('uv', new BufferAttribute(fromAbove, 2));
    material.map = grain(piece.material === 'abs' ? 0.04 : 0.3);
    material.map.repeat.setScalar(1.5);
  }
  return new Mesh(geometry, material);
}

function partLook(piece: Piece, triangles: Triangles, paint: MeshPhongMaterial): Object3D {
  const geometry = geometryOf(triangles);
  const box = new Box3().setFromArray(triangles.positions);
  const size = box.getSize(new Vector3());
  const isPlainBox = !piece.hasLook && triangles.positions.length === 12 * 9;
  if (piece.kind === 'body' && isPlainBox && size.z > 1.5 * size.x && size.x > 1.5 * size.y) {
    paint.flatShading = true;
    return racingBody(box, paint);
  }
  const mesh = new Mesh(geometry, paint);
  if (piece.kind === 'roller' && !piece.hasLook) return mesh.add(bolt(box));
  if (piece.kind !== 'tire' || piece.hasLook) return mesh;
  return mesh.add(rims(box, new MeshPhongMaterial({ color: seatColour(piece.seat ?? 0) })));
}

function colliderLook(triangles: Triangles, color: string): Object3D {
  const geometry = geometryOf(triangles);
  return new Mesh(geometry,
    new MeshBasicMaterial({ color, transparent: true, opacity: 0.13, depthWrite: false }))
    .add(new LineSegments(new EdgesGeometry(geometry, 30),
      new LineBasicMaterial({ color, transparent: true, opacity: 0.6 })));
}

/** One piece of the race, as it looks and as it collides. */
export class PieceModel extends Group {
  private readonly look: Object3D;
  private readonly colliders?: Object3D;
  private readonly paint?: MeshPhongMaterial;
  private readonly colour = new Color();

  constructor(race: Race, piece: Piece, index: number) {
    super();
    const art = ArtModel.of(race, index);
    if (piece.seat === null) {
      this.look = art ?? trackLook(piece, race.mesh(index));
      if (piece.hasLook) this.add(this.colliders = colliderLook(race.mesh(index, 'colliders'), '#fff'));
    } else {
      this.colour.set(partColour(race, piece, index));
      this.paint = new MeshPhongMaterial({
        specular: piece.kind === 'tire' ? '#111' : '#555', shininess: 50,
        side: piece.hasLook ? DoubleSide : FrontSide,
      });
      this.look = art ?? partLook(piece, race.mesh(index), this.paint);
      this.colliders = colliderLook(race.mesh(index, 'colliders'), seatColour(piece.seat));
      this.add(this.colliders);
    }
    this.look.traverse((part) => {
      part.castShadow = piece.kind !== 'road';
      part.receiveShadow = piece.seat === null && piece.kind !== 'wall';
    });
    this.add(this.look);
  }

  /** Stands `share` of the way from one frame's state to the next one's. */
  show(from: PieceState, to: PieceState, share: number, asColliders: boolean): void {
    this.visible = from.visible;
    this.position.fromArray(from.position);
    this.quaternion.fromArray(from.rotation);
    const target = new Vector3(...to.position);
    if (to.visible && this.position.distanceTo(target) < longestMove) {
      this.position.lerp(target, share);
      this.quaternion.slerp(new Quaternion(...to.rotation), share);
    }
    this.paint?.color.lerpColors(this.colour, scorched, 0.85 * from.damage);
    if (this.look instanceof ArtModel) this.look.tint(scorched, 0.85 * from.damage);
    if (!this.colliders) return;
    this.colliders.visible = asColliders;
    this.look.visible = !asColliders;
  }
}
