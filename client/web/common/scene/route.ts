import { Box3, Line3, MathUtils, Vector3 } from 'three';

import type { Mark, Section } from 'pitwall';
import type { Race } from '../race.js';

/** The middle of the road, by distance from the start line. */
export class Route {
  readonly sections: Section[];
  /** The main route, then its branches. */
  readonly ways: Section[][];
  readonly marks: Mark[];
  readonly length: number;
  readonly closed: boolean;
  readonly hasLanes: boolean;
  readonly bounds = new Box3();

  constructor(race: Race) {
    this.sections = race.route;
    this.ways = [race.route, ...race.branches];
    this.marks = race.marks;
    this.length = race.route.at(-1)?.distance ?? 0;
    this.closed = race.state().closed;
    this.hasLanes = race.route.length > 0 && race.route.every(isLane);
    for (const section of this.ways.flat()) {
      this.bounds.expandByPoint(across(section, -section.width / 2));
      this.bounds.expandByPoint(across(section, section.width / 2));
    }
  }

  /** The main route's section at this distance. */
  at(distance: number): Section {
    return sectionAt(this.sections, this.closed ? distance : MathUtils.clamp(distance, 0, this.length));
  }

  /** The same, but as wide as all the lanes that lie side by side there. */
  acrossLanes(distance: number): Section {
    const section = this.at(distance);
    if (!isLane(section)) return section;
    const [middle, right] = [across(section, 0), new Vector3(...section.right)];
    // A straight has sections only at its ends, so each lane is looked for between them.
    const offsets = this.every(0.04, 20_000)
      .map((other) => across(other, 0).sub(middle))
      .filter((apart) => apart.clone().cross(right).length() < 0.05)
      .map((apart) => apart.dot(right));
    const edge = (side: number) => offsets.map((offset) => side * offset).sort((a, b) => a - b)
      .reduce((reach, offset) => (offset > reach && offset < reach + 1.35 * section.width ? offset : reach), 0);
    return {
      ...section,
      centre: across(section, (edge(1) - edge(-1)) / 2).toArray(),
      width: section.width + edge(1) + edge(-1),
    };
  }

  /** The place on any way that is nearest. At a crossing it is on the road that runs `along`. */
  nearest(place: Vector3, along: Vector3): { way: Section[]; section: Section; apart: number } | undefined {
    const [facet, point] = [new Line3(), new Vector3()];
    let best = { cost: Infinity, way: this.sections, distance: 0, apart: 0 };
    for (const way of this.ways) {
      way.forEach((to, index) => {
        const from = way[index - 1];
        if (!from || to.distance === from.distance) return;
        facet.start.fromArray(from.centre);
        facet.end.fromArray(to.centre);
        const share = facet.closestPointToPointParameter(place, true);
        const apart = facet.at(share, point).distanceTo(place);
        if (apart >= best.cost) return;
        const cost = apart + from.width * Math.max(0.7 - Math.abs(facet.delta(point).normalize().dot(along)), 0);
        if (cost < best.cost) best = { cost, way, apart, distance: MathUtils.lerp(from.distance, to.distance, share) };
      });
    }
    const { cost, way, distance, apart } = best;
    return cost < Infinity ? { way, section: sectionAt(way, distance), apart } : undefined;
  }

  /** Sections at even steps along every way, and about `most` of them at the most. */
  every(step: number, most = 2000): Section[] {
    const lengthOf = (way: Section[]) => way.at(-1)?.distance ?? 0;
    const spacing = Math.max(step, this.ways.reduce((sum, way) => sum + lengthOf(way), 0) / most);
    return this.ways.flatMap((way) => {
      const count = Math.ceil(lengthOf(way) / spacing);
      return Array.from({ length: count }, (_, index) => sectionAt(way, (lengthOf(way) * index) / count));
    });
  }
}

/** Whether the road has room for one car only. */
export function isLane({ width }: Section): boolean {
  return width <= 0.15;
}

/** A way that ends where it began goes round again. Any other runs straight on past its ends. */
export function sectionAt(way: Section[], asked: number): Section {
  const [first, last] = [way[0], way.at(-1)];
  if (!first || !last) throw new Error('the track has no route');
  const isLoop = across(first, 0).distanceTo(across(last, 0)) < 1e-4;
  const distance = isLoop ? MathUtils.euclideanModulo(asked, last.distance) : asked;
  let [low, high] = [0, way.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((way[middle] ?? last).distance <= distance) low = middle;
    else high = middle;
  }
  const [from = first, to = last] = [way[low], way[high]];
  const share = (distance - from.distance) / (to.distance - from.distance || 1);
  const within = MathUtils.clamp(share, 0, 1);
  const turned = (axis: 'right' | 'up') =>
    new Vector3(...from[axis]).lerp(new Vector3(...to[axis]), within).normalize().toArray();
  return {
    ...from,
    centre: across(from, 0).lerp(across(to, 0), share).toArray(),
    right: turned('right'),
    up: turned('up'),
    width: MathUtils.lerp(from.width, to.width, within),
    distance,
  };
}

/** The longest stretches of `ways` in which `keep` holds from each section to the next. */
export function stretches(ways: Section[][], keep: (section: Section) => boolean): Section[][] {
  return ways.flatMap((way) => {
    const found: Section[][] = [];
    let first = 0;
    way.forEach((section, index) => {
      if (index + 1 < way.length && keep(section)) return;
      if (index > first) found.push(way.slice(first, index + 1));
      first = index + 1;
    });
    return found;
  });
}

/** A point `right` metres from the middle of the road, and `up` above it. */
export function across(section: Section, right: number, up = 0): Vector3 {
  return new Vector3(...section.centre)
    .addScaledVector(new Vector3(...section.right), right)
    .addScaledVector(new Vector3(...section.up), up);
}
