// Stands full of spectators beside the start line. Nothing collides with them.
import {
  Box3, BoxGeometry, Color, Group, IcosahedronGeometry, InstancedMesh, Matrix4, Mesh, MeshLambertMaterial, Vector3,
} from 'three';
import type { BufferGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import { seatColour } from '../palette.js';
import { across } from './route.js';
import type { Route } from './route.js';
import { seededRandom } from './textures.js';

const length = 2.4;
const tiers = 4;
const seatsInRow = 30;
const tread = 0.11;
const rise = 0.07;

function block(size: [number, number, number], at: [number, number, number]) {
  return new BoxGeometry(...size).translate(...at);
}

/** It runs along Z, and rises towards +X. */
function stand(accent: string, seed: number): Group {
  const [depth, height] = [tiers * tread, tiers * rise + 0.26];
  const frame = mergeGeometries([
    ...Array.from({ length: tiers }, (_, tier) =>
      block([tread, (tier + 1) * rise, length], [(tier + 0.5) * tread, ((tier + 1) * rise) / 2, 0])),
    ...[-0.49, 0, 0.49].map((along) => block([0.02, height, 0.02], [depth, height / 2, along * length])),
  ]);
  const roof = block([depth + 0.08, 0.016, length + 0.08], [0, 0, 0])
    .rotateZ(-0.14).translate(depth / 2, height + 0.01, 0);

  const random = seededRandom(seed);
  const seats = Array.from({ length: tiers * seatsInRow }, (_, index) => {
    const [tier, along] = [index % tiers, (Math.floor(index / tiers) + 0.5) / seatsInRow];
    return new Vector3((tier + 0.5) * tread, (tier + 1) * rise, (along - 0.5) * length);
  }).filter(() => random() < 0.75);
  const crowd = (shape: BufferGeometry) => new InstancedMesh(shape, new MeshLambertMaterial(), seats.length);
  const shirts = crowd(block([0.03, 0.05, 0.042], [0, 0.025, 0]));
  const heads = crowd(new IcosahedronGeometry(0.017).translate(0, 0.066, 0));
  seats.forEach((seat, index) => {
    for (const part of [shirts, heads]) part.setMatrixAt(index, new Matrix4().setPosition(seat));
    shirts.setColorAt(index, new Color(seatColour(Math.floor(8 * random()))));
    heads.setColorAt(index, new Color('#f3cfae').lerp(new Color('#5b3a24'), random()));
  });
  const solids = [new Mesh(frame, new MeshLambertMaterial({ color: '#d7dbe2' })),
    new Mesh(roof, new MeshLambertMaterial({ color: accent }))];
  return new Group().add(shirts, heads, ...solids.map((mesh) => Object.assign(mesh, { castShadow: true })));
}

/** One on each side of the start, where no road is in the way. */
export function grandstands(route: Route, groundY: number, accent: string): Group[] {
  const start = route.acrossLanes(0);
  const road = route.every(0.2);
  return [-1, 1].map((side) => {
    const built = stand(accent, 5 + side);
    built.position.copy(across(start, side * (start.width / 2 + (route.hasLanes ? 0.8 : 0.6)))).setY(groundY);
    built.rotation.y = Math.atan2(-side * start.right[2], side * start.right[0]);
    return built.translateZ(-side * 0.6);
  }).filter((built) => {
    const space = new Box3().setFromObject(built);
    return road.every((section) => space.distanceToPoint(across(section, 0).setY(groundY)) > section.width / 2 + 0.25);
  });
}
