// What dresses the road: kerbs, lines, gantries and stilts. Nothing collides with any of it.
import {
  BoxGeometry, BufferGeometry, DoubleSide, Float32BufferAttribute, Group, InstancedMesh, Matrix4,
  Mesh, MeshLambertMaterial, PlaneGeometry, RingGeometry,
} from 'three';
import type { Material, Vector3 } from 'three';

import type { Mark, Section } from 'pitwall';
import { across, isLane, stretches } from './route.js';
import type { Route } from './route.js';
import { beneath, checkers, seams, stripes } from './textures.js';

/** Of a wall or a deck. Lanes lie 5 mm apart, and pass close over each other. */
const thickness = (section: Section) => (isLane(section) ? 0.0025 : 0.03);
/** Paint lies this far above the road. */
const coat = 0.0006;
/** The length of a straight piece of the hobby's courses. */
const lanePiece = 0.54;

type Edge = (section: Section) => Vector3;

/** A band between two edges, whose texture repeats each `period` metres. */
function ribbon(sections: Section[], edges: [Edge, Edge], material: Material, period = 1): Mesh {
  const geometry = new BufferGeometry()
    .setFromPoints(sections.flatMap((section) => edges.map((edge) => edge(section))))
    .setAttribute('uv', new Float32BufferAttribute(
      sections.flatMap(({ distance }) => [0, distance / period, 1, distance / period]), 2))
    .setIndex(sections.slice(1).flatMap((_, i) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * i + corner)));
  geometry.computeVertexNormals();
  return Object.assign(new Mesh(geometry, material), { receiveShadow: true });
}

function edging({ ways, hasLanes }: Route, accent: string): Mesh[] {
  const kerb = new MeshLambertMaterial({ map: stripes(accent, '#f5f6f8'), side: DoubleSide });
  const casing = new MeshLambertMaterial({ color: hasLanes ? '#5b9bf0' : '#98a1b0', side: DoubleSide, ...beneath(1) });
  const line = new MeshLambertMaterial({ color: '#e9ecf1', side: DoubleSide, ...beneath(-1) });
  const joints = new MeshLambertMaterial({
    map: seams(), transparent: true, opacity: 0.3, depthWrite: false, ...beneath(-1),
  });
  const outside = (side: number, up: (section: Section) => number): Edge =>
    (section) => across(section, side * (section.width / 2 + thickness(section)), up(section));
  const inside = (side: number, inset: number): Edge =>
    (section) => across(section, side * (section.width / 2 - inset), coat);
  const foot = (side: number) => outside(side, (section) => -thickness(section));
  return [-1, 1].flatMap((side) => {
    const top = outside(side, (section) => section.wallHeight);
    const lip: Edge = (section) => across(section, (side * section.width) / 2, section.wallHeight);
    const isWalled = (section: Section) => !section.gap && !(side < 0 ? section.openLeft : section.openRight);
    return stretches(ways, isWalled).flatMap((sections) => [
      ribbon(sections, [lip, top], kerb, hasLanes ? 2 * lanePiece : 0.5),
      Object.assign(ribbon(sections, [top, foot(side)], casing), { receiveShadow: false }),
      ...(hasLanes ? [] : [ribbon(sections, [inside(side, 0.014), inside(side, 0.02)], line)]),
    ]);
  }).concat(stretches(ways, ({ gap }) => !gap).flatMap((deck) => [
    Object.assign(ribbon(deck, [foot(-1), foot(1)], casing), { castShadow: true, receiveShadow: false }),
    ...(hasLanes ? [ribbon(deck, [inside(-1, 0), inside(1, 0)], joints, lanePiece)] : []),
  ]));
}

/** Paint for the places that the track's designer set. */
function markings(marks: Mark[]): Mesh[] {
  const paint = (color: string) => new MeshLambertMaterial({ color });
  const paints = { checkpoint: paint('#f2c230'), grid: paint('#e9ecf1'), respawn: paint('#35b562') };
  return marks.filter(({ declared }) => declared).map(({ kind, position, rotation, width }) => {
    const shape = {
      checkpoint: () => new PlaneGeometry(width, 0.02),
      grid: () => new PlaneGeometry(Math.min(0.12, width), 0.012).translate(0, 0.1, 0),
      respawn: () => new RingGeometry(0.04, 0.05, 24),
    }[kind]();
    const mesh = new Mesh(shape.translate(0, 0, 2 * coat).rotateX(-Math.PI / 2), paints[kind]);
    mesh.position.fromArray(position);
    mesh.quaternion.fromArray(rotation);
    return Object.assign(mesh, { receiveShadow: true });
  });
}

function gantry(route: Route, distance: number): Group {
  const section = route.acrossLanes(distance);
  const span = section.width + 0.12;
  const height = Math.max(0.55, section.wallHeight + 0.1);
  const steel = new MeshLambertMaterial({ color: '#7b8492' });
  const flag = (width: number, rows: number) =>
    new MeshLambertMaterial({ map: checkers(Math.ceil(width / 0.035), rows) });

  const banner = new Mesh(new BoxGeometry(span, 0.105, 0.01), flag(span, 3)).translateY(height);
  const posts = [-1, 1].map((side) => new Mesh(new BoxGeometry(0.025, height + 0.12, 0.025), steel)
    .translateX((side * span) / 2).translateY(height / 2));
  const line = new Mesh(new PlaneGeometry(section.width, 0.105), flag(section.width, 3))
    .translateY(2 * coat).rotateX(-Math.PI / 2);
  line.receiveShadow = true;
  for (const part of [banner, ...posts]) part.castShadow = true;

  const group = new Group().add(banner, line, ...posts);
  const [right, up] = [section.right, section.up].map(
    (axis) => across(section, 0).fromArray(axis)) as [Vector3, Vector3];
  group.applyMatrix4(
    new Matrix4().makeBasis(right, up, right.clone().cross(up)).setPosition(...section.centre));
  return group;
}

function stilts(route: Route, groundY: number): InstancedMesh {
  const samples = route.every(route.hasLanes ? 0.1 : 0.25);
  const isOverRoad = (top: Vector3) => samples.some(({ centre: [x, y, z], width }) =>
    y < top.y - Math.min(0.1, width / 8) && Math.hypot(x - top.x, z - top.z) < width / 2 + Math.min(0.15, width / 2));
  const tops = route.every(1.2, 500)
    .filter(({ gap, up }) => !gap && up[1] > 0.7)
    .flatMap((cut) => [-1, 1].map((side) => across(cut, side * cut.width * 0.42, -thickness(cut))))
    .filter((top) => top.y > groundY + 0.02 && !isOverRoad(top));
  const girth = route.hasLanes ? 0.012 : 0.04;
  const mesh = new InstancedMesh(new BoxGeometry(girth, 1, girth).translate(0, -0.5, 0),
    new MeshLambertMaterial({ color: '#8a919c' }), tops.length);
  tops.forEach((top, index) => {
    mesh.setMatrixAt(index, new Matrix4().makeScale(1, top.y - groundY, 1).setPosition(top));
  });
  mesh.castShadow = true;
  return mesh;
}

/** `hasRoad` is false for a course that is modelled as scenery. */
export function trackside(route: Route, hasRoad: boolean, groundY: number, accent: string): Group {
  const group = new Group().add(gantry(route, 0), ...markings(route.marks));
  if (!route.closed) group.add(gantry(route, route.length));
  if (hasRoad) group.add(...edging(route, accent), stilts(route, groundY));
  return group;
}
