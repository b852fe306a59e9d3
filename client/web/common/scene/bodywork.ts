// A look for parts whose designer gave them none. All but a bolt stay inside the box round their colliders.
import {
  BoxGeometry, BufferGeometry, CylinderGeometry, Group, Mesh, MeshPhongMaterial, SphereGeometry,
  Vector3,
} from 'three';
import type { Box3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** Cuts across a hull from nose to tail, in a unit cube: z, half its width, its floor and roof. */
type Cut = [z: number, halfWidth: number, floor: number, roof: number];

const fuselage: Cut[] = [
  [-0.5, 0.07, -0.42, -0.34], [-0.4, 0.19, -0.46, -0.14], [-0.22, 0.27, -0.46, 0.06],
  [-0.02, 0.3, -0.46, 0.16], [0.2, 0.29, -0.46, 0.22], [0.4, 0.22, -0.4, 0.06], [0.46, 0.17, -0.3, -0.04],
];
const sidePod: Cut[] = [
  [-0.21, 0.04, -0.46, -0.34], [-0.12, 0.11, -0.46, -0.12], [0.1, 0.12, -0.46, 0.1], [0.21, 0.1, -0.46, 0.3],
];
const stripe = fuselage.map(([z, , , roof]): Cut => [z, 0.06, roof - 0.03, roof + 0.012]);

function loft(cuts: Cut[]): BufferGeometry {
  const rings = cuts.map(([z, half, floor, roof]) => {
    const waist = floor + 0.6 * (roof - floor);
    const outline = [[half, floor], [half, waist], [0.55 * half, roof]] as const;
    return [...outline.map(([x, y]) => new Vector3(x, y, z)),
      ...outline.map(([x, y]) => new Vector3(-x, y, z)).reverse()];
  });
  const sides = 6;
  const skin = rings.slice(1).flatMap((_, ring) => Array.from({ length: sides }, (__, side) => {
    const [a, b] = [ring * sides + side, ring * sides + ((side + 1) % sides)];
    return [a, b, a + sides, b, b + sides, a + sides];
  }).flat());
  const tail = (rings.length - 1) * sides;
  const caps = [1, 2, 3, 4].flatMap((i) => [0, i + 1, i, tail, tail + i, tail + i + 1]);
  return new BufferGeometry().setFromPoints(rings.flat()).setIndex([...skin, ...caps]);
}

function slab(size: [number, number, number], at: [number, number, number]): BufferGeometry {
  return new BoxGeometry(...size).translate(...at);
}

/** A racing body that fills `box`, with its nose towards -Z. */
export function racingBody(box: Box3, paint: MeshPhongMaterial): Group {
  const trim = new MeshPhongMaterial({ color: '#f4f6fa', flatShading: true });
  const carbon = new MeshPhongMaterial({ color: '#1b1d22' });
  const glass = new MeshPhongMaterial({ color: '#0b1626', specular: '#9fb8d9', shininess: 60 });
  const canopy = new SphereGeometry(1, 16, 10).scale(0.17, 0.34, 0.17).translate(0, 0.1, 0.02);
  const group = new Group().add(
    new Mesh(loft(fuselage), paint),
    new Mesh(loft(stripe), trim),
    new Mesh(canopy, glass),
    new Mesh(slab([0.74, 0.04, 0.11], [0, 0.45, 0.44]), paint),
    new Mesh(slab([0.98, 0.05, 0.07], [0, -0.3, -0.45]), carbon),
    new Mesh(slab([0.98, 0.05, 0.06], [0, -0.3, 0.45]), carbon));
  for (const side of [-1, 1]) {
    group.add(
      new Mesh(loft(sidePod).translate(0.37 * side, 0, 0), paint),
      new Mesh(slab([0.02, 0.3, 0.12], [0.37 * side, 0.35, 0.44]), trim),
      new Mesh(slab([0.025, 0.45, 0.04], [0.12 * side, 0.22, 0.42]), carbon));
  }
  box.getSize(group.scale);
  box.getCenter(group.position);
  return group;
}

/** Rims and spokes for a tire that fills `box` and turns about X. */
export function rims(box: Box3, paint: MeshPhongMaterial): Group {
  const metal = new MeshPhongMaterial({ color: '#dfe3ea' });
  const group = new Group().add(
    new Mesh(new CylinderGeometry(0.33, 0.33, 1.02, 20).rotateZ(Math.PI / 2), metal),
    ...[0, 1, 2].map((spoke) =>
      new Mesh(new BoxGeometry(1.06, 0.6, 0.09).rotateX((spoke * Math.PI) / 3), paint)));
  box.getSize(group.scale);
  box.getCenter(group.position);
  return group;
}

/** The bolt that a roller turns on, about X. It is long enough to join a stack of rollers. */
export function bolt(box: Box3): Mesh {
  const { x: thickness, y: diameter } = box.getSize(new Vector3());
  const shape = mergeGeometries([
    new CylinderGeometry(0.001, 0.001, 0.021, 6),
    new CylinderGeometry(0.22 * diameter, 0.22 * diameter, thickness + 0.001, 8),
  ]).rotateZ(Math.PI / 2);
  const mesh = new Mesh(shape, new MeshPhongMaterial({ color: '#dfe3ea' }));
  box.getCenter(mesh.position);
  return mesh;
}
