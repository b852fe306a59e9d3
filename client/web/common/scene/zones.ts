// Zones as paint on the road, and as tinted air where they act above it.
import {
  BufferGeometry, DoubleSide, EdgesGeometry, Float32BufferAttribute, Group, LineBasicMaterial,
  LineSegments, Mesh, MeshBasicMaterial, MeshLambertMaterial, Quaternion, Vector3,
} from 'three';
import type { Texture } from 'three';

import type { Vector, Zone, ZoneCut } from 'pitwall';
import { across } from './route.js';
import type { Route } from './route.js';
import { beneath, paint } from './textures.js';

/** The side of one tile of a pattern, in metres. */
const tile = 0.16;
/** A stretch's cuts reach this far below its road. */
const stretchDepth = 0.005;
/** A jump clears a zone that is lower than this. */
const puddleHeight = 0.06;
/** Paint lies this far above the road. */
const paintLift = 0.0015;

type Pattern = (context: CanvasRenderingContext2D) => void;

/** Each is drawn on a tile of 64 by 64, and points up it. */
const patterns = {
  chevrons: (context) => { context.stroke(new Path2D('M10 46L32 20L54 46')); },
  slats: (context) => { context.stroke(new Path2D('M0 8H64M20 48L32 34L44 48')); },
  streaks: (context) => { context.stroke(new Path2D('M16 4V30M48 36V60')); },
  ripples: (context) => { context.stroke(new Path2D('M-32 32Q-16 50 0 32T32 32T64 32T96 32')); },
  rings: (context) => { context.stroke(new Path2D('M14 32a18 18 0 1 0 36 0a18 18 0 1 0-36 0')); },
  crosses: (context) => { context.stroke(new Path2D('M32 16V48M16 32H48')); },
  hatching: (context) => { context.stroke(new Path2D('M-16 16L16-16M0 64L64 0M48 80L80 48')); },
} satisfies Record<string, Pattern>;

interface Look {
  ground: string;
  mark: string;
  pattern: Pattern;
  /** Where the pattern points, and how fast it runs that way in m/s. */
  way?: Vector;
  speed?: number;
  /** Whether it acts on the air, and so is shown at its full height. */
  tall?: boolean;
}

/** By the effect that matters most to a driver. */
function lookOf(zone: Zone): Look {
  const level = ([x, , z]: Vector) => Math.hypot(x, z);
  if (zone.out) return { ground: '#d61f1f99', mark: '#fff', pattern: patterns.hatching, tall: true };
  if (zone.recharge > 0 || zone.repair > 0) return { ground: '#12a150cc', mark: '#eafff2', pattern: patterns.crosses };
  if (level(zone.conveyor) > 0) {
    const way = zone.conveyor;
    return { ground: '#23262d', mark: '#b9c0cc', pattern: patterns.slats, way, speed: level(way) };
  }
  if (level(zone.push) > 0) {
    return { ground: '#ff7a00dd', mark: '#ffe45c', pattern: patterns.chevrons, way: zone.push, speed: 0.4 };
  }
  if (zone.magnet !== 0 || zone.push[1] !== 0) {
    return { ground: '#8a4dff88', mark: '#e4d6ff', pattern: patterns.rings, tall: true };
  }
  if (level(zone.wind) > 0) {
    const way = zone.wind;
    return { ground: '#9fe3ff33', mark: '#d9f4ffaa', pattern: patterns.streaks, way, speed: 0.6, tall: true };
  }
  if (zone.drag > 0) {
    // A driver must be able to tell what a jump clears from what it does not.
    return zone.cuts.every((cut) => cut.height < puddleHeight)
      ? { ground: '#2b8fe0aa', mark: '#bfe4ff', pattern: patterns.ripples }
      : { ground: '#5b6b2aaa', mark: '#a9bd62', pattern: patterns.ripples };
  }
  return zone.grip < 1
    ? { ground: '#0c0a14dd', mark: '#3d3566', pattern: patterns.ripples }
    : { ground: '#b0492fbb', mark: '#e08a6e', pattern: patterns.hatching };
}

/** `right` runs from -1 to 1 across the cut, and `up` is in metres from its lower edge. */
function onCut(cut: ZoneCut, right: number, up: number): Vector3 {
  return new Vector3((right * cut.width) / 2, up - cut.height / 2, 0)
    .applyQuaternion(new Quaternion(...cut.rotation)).add(new Vector3(...cut.position));
}

/** Two triangles between each of the `corners` of one cut and those of the next. */
function skin(cuts: ZoneCut[], corners: (cut: ZoneCut) => Vector3[]): BufferGeometry {
  const rings = cuts.map(corners);
  const count = rings[0]?.length ?? 0;
  const quads = rings.slice(1).flatMap((ring, i) => ring.slice(1).map((_, j) => i * count + j));
  return new BufferGeometry().setFromPoints(rings.flat())
    .setIndex(quads.flatMap((at) => [at, at + 1, at + count, at + count, at + 1, at + count + 1]));
}

/** How far above the cut's lower edge the nearest road lies. A box may be sunk in it. */
function roadHeight(cut: ZoneCut, route: Route): number {
  const foot = onCut(cut, 0, 0);
  const road = route.nearest(foot, new Vector3())?.section;
  // A scene may have no road, and then its ground is at 0.
  const height = road ? across(road, 0).sub(foot).dot(new Vector3(...road.up)) : -foot.y;
  return height > 2 * stretchDepth && height < cut.height ? height : stretchDepth;
}

function floor({ cuts }: Zone, route: Route, map: Texture, [x, , z]: Vector): Mesh {
  const lift = (cut: ZoneCut) => paintLift + (cuts.length === 2 ? roadHeight(cut, route) : stretchDepth);
  const geometry = skin(cuts, (cut) => [-1, 1].map((side) => onCut(cut, side, lift(cut))));
  const turn = Math.atan2(x, -z);
  const [cos, sin] = [Math.cos(turn) / tile, Math.sin(turn) / tile];
  let along = 0;
  const uv = cuts.flatMap((cut, i) => {
    along += new Vector3(...cut.position).distanceTo(new Vector3(...(cuts[i - 1] ?? cut).position));
    return [-cut.width / 2, cut.width / 2].flatMap((right) =>
      [0.5 + right * cos - along * sin, right * sin + along * cos]);
  });
  geometry.setAttribute('uv', new Float32BufferAttribute(uv, 2));
  geometry.computeVertexNormals();
  // It has one side, or from afar it would show through the back of a loop.
  const coat = new MeshLambertMaterial({ map, transparent: true, depthWrite: false, ...beneath(-2) });
  // First of all that can be seen through, so that it covers no flame or ghost.
  return Object.assign(new Mesh(geometry, coat), { receiveShadow: true, renderOrder: -1 });
}

function air({ cuts }: Zone, color: string): Mesh {
  const geometry = skin(cuts, (cut) =>
    [onCut(cut, -1, 0), onCut(cut, -1, cut.height), onCut(cut, 1, cut.height), onCut(cut, 1, 0)]);
  const tint = { color, transparent: true, depthWrite: false };
  return new Mesh(geometry, new MeshBasicMaterial({ ...tint, opacity: 0.12, side: DoubleSide }))
    .add(new LineSegments(new EdgesGeometry(geometry, 30), new LineBasicMaterial({ ...tint, opacity: 0.7 })));
}

export class ZoneModel extends Group {
  private readonly map: Texture;
  private readonly speed: number;

  constructor(zone: Zone, route: Route) {
    super();
    const { ground, mark, pattern, way = [0, 0, -1], speed = 0, tall = false } = lookOf(zone);
    this.speed = speed;
    this.map = paint(64, 64, (context) => {
      Object.assign(context, { fillStyle: ground, strokeStyle: mark, lineWidth: 8 });
      context.fillRect(0, 0, 64, 64);
      pattern(context);
    });
    this.add(floor(zone, route, this.map, way));
    if (tall) this.add(air(zone, ground.slice(0, 7)));
  }

  show(seconds: number): void {
    this.map.offset.y = -((seconds * this.speed) / tile) % 1;
  }
}
