// The sky, the ground and the trees. They are the page's own, and no part of the race.
import {
  BackSide, Box3, Color, ConeGeometry, CylinderGeometry, Float32BufferAttribute, Group,
  IcosahedronGeometry, InstancedMesh, Matrix4, Mesh, MeshBasicMaterial, MeshLambertMaterial,
  PlaneGeometry, SphereGeometry, Vector3,
} from 'three';
import type { BufferGeometry, Object3D } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import { grandstands } from './grandstand.js';
import { across } from './route.js';
import type { Route } from './route.js';
import { beneath, grain, paint, seededRandom } from './textures.js';

export interface Climate {
  zenith: string;
  horizon: string;
  ground: string;
  leaves: string[];
  conifers: boolean;
  treesPerMetre: number;
  kerb: string;
}

const floorMargin = 1.3;

const park: Climate = {
  zenith: '#3d7fd6', horizon: '#d6e7f5', ground: '#7fae58', kerb: '#e5383b',
  leaves: ['#4f9448', '#6aa84a', '#3e8454', '#d9a441'], conifers: false, treesPerMetre: 3,
};
const forest: Climate = {
  zenith: '#4b93c9', horizon: '#dcebd9', ground: '#5a9148', kerb: '#f29e1f',
  leaves: ['#2e7d4a', '#3f9a4d', '#246b4b', '#7cb342'], conifers: false, treesPerMetre: 5,
};
const winter: Climate = {
  zenith: '#5d8fd1', horizon: '#e4ecf7', ground: '#dfe8f3', kerb: '#2f7de1',
  leaves: ['#2f6b5c', '#3d7a68', '#9dbfc0', '#27594f'], conifers: true, treesPerMetre: 4,
};

export function climateOf(route: Route): Climate {
  const surface = route.sections[0]?.surface;
  if (surface === 'snow' || surface === 'ice') return winter;
  return surface === 'dirt' || surface === 'grass' ? forest : park;
}

/** Of radius 1, to be kept round the camera and drawn first. */
export function sky({ zenith, horizon }: Climate): Group {
  const geometry = new SphereGeometry(1, 16, 24);
  const corners = geometry.getAttribute('position');
  const colours = Array.from({ length: corners.count }, (_, index) =>
    new Color(horizon).lerp(new Color(zenith), Math.min(1, Math.max(0, 2.2 * corners.getY(index)))));
  geometry.setAttribute('color', new Float32BufferAttribute(colours.flatMap((c) => c.toArray()), 3));
  const material = new MeshBasicMaterial({
    vertexColors: true, side: BackSide, fog: false, depthWrite: false, depthTest: false,
  });
  return new Group().add(Object.assign(new Mesh(geometry, material), { renderOrder: -2 }), clouds());
}

function clouds(): Mesh {
  const random = seededRandom(11);
  const puffs = Array.from({ length: 16 }, (_, cloud) => {
    const [bearing, height, size] = [0.4 * (cloud + random()), 0.1 + 0.3 * random(), 0.02 + 0.02 * random()];
    return [-1.5, -0.6, 0.4, 1.4].map((along) => new IcosahedronGeometry(size * (1.3 - 0.4 * Math.abs(along)), 1)
      .scale(1.3, 0.55, 1).translate(1.2 * size * along, height + 0.2 * size * random(), -0.8).rotateY(bearing));
  });
  const material = new MeshBasicMaterial({ color: '#fbfdff', fog: false, depthWrite: false, depthTest: false });
  return Object.assign(new Mesh(mergeGeometries(puffs.flat()), material), { renderOrder: -1 });
}

function ground(climate: Climate, middle: Vector3, radius: number): Mesh {
  const map = grain(0.1, climate.conifers ? 0.015 : 0.06);
  map.repeat.setScalar(radius / 1.5);
  const mesh = new Mesh(new PlaneGeometry(2 * radius, 2 * radius, 24, 24).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ color: climate.ground, map, ...beneath(4) }));
  mesh.position.copy(middle);
  mesh.receiveShadow = true;
  return mesh;
}

/** A course of lanes stands on a floor of tiles. */
function floorUnder({ bounds }: Route, groundY: number): Mesh {
  const size = bounds.getSize(new Vector3()).addScalar(2 * floorMargin);
  const map = paint(128, 128, (context) => {
    context.fillStyle = '#fff';
    context.fillRect(0, 0, 128, 128);
    context.fillStyle = '#e6e6e6';
    for (const at of [0, 64]) context.fillRect(at, at, 64, 64);
  });
  map.repeat.set(size.x, size.z);
  const mesh = new Mesh(new PlaneGeometry(size.x, size.z, 8, 8).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ color: '#c9a675', map, ...beneath(2) }));
  bounds.getCenter(mesh.position).setY(groundY + 0.0002);
  return Object.assign(mesh, { receiveShadow: true });
}

function crown(conifer: boolean): BufferGeometry {
  return mergeGeometries(conifer
    ? [0, 1, 2].map((tier) =>
      new ConeGeometry(0.34 - 0.08 * tier, 0.45, 7).translate(0, 0.4 + 0.23 * tier, 0))
    : [
      new IcosahedronGeometry(0.33, 0).translate(0, 0.62, 0),
      new IcosahedronGeometry(0.22, 0).translate(0.2, 0.46, 0.08),
      new IcosahedronGeometry(0.2, 0).translate(-0.17, 0.48, -0.12),
    ]);
}

function scatter(geometry: BufferGeometry, places: Matrix4[], colours: string[]): InstancedMesh {
  const mesh = new InstancedMesh(geometry, new MeshLambertMaterial({ flatShading: true }), places.length);
  places.forEach((place, index) => {
    mesh.setMatrixAt(index, place);
    mesh.setColorAt(index, new Color(colours[index % colours.length]));
  });
  return mesh;
}

function trees(climate: Climate, route: Route, groundY: number, taken: Box3[]): InstancedMesh[] {
  const random = seededRandom(7);
  const road = route.every(0.5);
  // A course of lanes is small, and most of the places beside it are taken.
  const tries = route.hasLanes ? route.every(0.1, 300) : route.every(1 / climate.treesPerMetre, 900);
  const places = tries.flatMap((section) => {
    const offset = (section.width / 2 + 1.4 + 11 * random() ** 1.6) * (random() < 0.5 ? -1 : 1);
    const foot = across(section, offset).setY(groundY);
    const size = 0.7 + 0.9 * random();
    const isClear = taken.every((space) => space.distanceToPoint(foot) > 0.5) &&
      road.every(({ centre: [x, , z], width }) => Math.hypot(x - foot.x, z - foot.z) > width / 2 + 1.3);
    const place = new Matrix4().makeRotationY(7 * random()).scale(new Vector3().setScalar(size));
    return isClear ? [place.setPosition(foot)] : [];
  });
  const trunk = new CylinderGeometry(0.03, 0.045, 0.45, 5, 1, true).translate(0, 0.22, 0);
  return [scatter(crown(climate.conifers), places, climate.leaves), scatter(trunk, places, ['#6b4f3a'])]
    .map((mesh) => Object.assign(mesh, { castShadow: true }));
}

function hills(climate: Climate, middle: Vector3, radius: number): InstancedMesh {
  const random = seededRandom(3);
  const places = Array.from({ length: 44 }, (_, index) => {
    const width = radius * (0.12 + 0.12 * random());
    const foot = new Vector3().setFromCylindricalCoords(radius * (1 + 0.25 * random()), index / 7, 0);
    return new Matrix4().makeRotationY(7 * random())
      .scale(new Vector3(width, width * (climate.conifers ? 0.6 : 0.3), width))
      .setPosition(foot.add(middle));
  });
  return scatter(new IcosahedronGeometry(1, 1), places,
    climate.conifers ? [climate.ground] : climate.leaves.slice(0, 3));
}

/** A track that has scenery gets no stands, which might stand in it. */
export function landscape(climate: Climate, route: Route, groundY: number, hasScenery: boolean): Group {
  const middle = route.bounds.getCenter(new Vector3()).setY(groundY);
  const reach = route.bounds.getSize(new Vector3()).length() / 2;
  const built: Object3D[] = route.length > 0 && !hasScenery ? grandstands(route, groundY, climate.kerb) : [];
  if (route.hasLanes) built.push(floorUnder(route, groundY));
  return new Group().add(
    ...built,
    ground(climate, middle, 8 * reach + 200),
    hills(climate, middle, 1.4 * reach + 30),
    ...trees(climate, route, groundY, built.map((each) => new Box3().setFromObject(each))));
}
