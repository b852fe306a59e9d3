import { Box3, Vector3 } from 'three';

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
  readonly bounds = new Box3();

  constructor(race: Race) {
    this.sections = race.route;
    this.ways = [race.route, ...race.branches];
    this.marks = race.marks;
    this.length = race.route.at(-1)?.distance ?? 0;
    this.closed = race.state().closed;
    for (const section of this.ways.flat()) {
      this.bounds.expandByPoint(across(section, -section.width / 2));
      this.bounds.expandByPoint(across(section, section.width / 2));
    }
  }

  /** The section at or before this distance, moved up to it. */
  at(distance: number): Section {
    const along = this.closed
      ? ((distance % this.length) + this.length) % this.length
      : Math.min(Math.max(distance, 0), this.length);
    return sectionAt(this.sections, along);
  }

  /** The same, but as wide as all the lanes that lie side by side there. */
  acrossLanes(distance: number): Section {
    const section = this.at(distance);
    if (!isLane(section)) return section;
    const right = new Vector3(...section.right);
    const offsets = this.ways.flat()
      .map((other) => across(other, 0).sub(across(section, 0)))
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

  /** Where a car at `place` is abreast of the route. In another lane, its own `distance` is a little off. */
  abreast(place: Vector3, distance: number): number {
    if (!isLane(this.at(distance))) return distance;
    const apart = (along: number) => across(this.at(along), 0).distanceTo(place);
    const nearest = (middle: number, step: number) =>
      Array.from({ length: 21 }, (_, index) => middle + (index - 10) * step)
        .map((along) => ({ along, apart: apart(along) }))
        .reduce((best, next) => (next.apart < best.apart ? next : best)).along;
    return nearest(nearest(distance, 0.3), 0.03);
  }

  /** The turn about +Y that points -Z along the road, smoothed over `span` metres. */
  heading(distance: number, span = 0.1): number {
    const way = across(this.at(distance + span), 0).sub(across(this.at(distance - span), 0));
    return Math.atan2(-way.x, -way.z);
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

function sectionAt(way: Section[], distance: number): Section {
  const next = Math.max(1, way.findIndex((section) => section.distance >= distance));
  const [from, to] = [way[next - 1], way[next]];
  if (!from || !to) throw new Error('the track has no route');
  const share = (distance - from.distance) / (to.distance - from.distance || 1);
  return {
    ...from,
    centre: across(from, 0).lerp(across(to, 0), share).toArray(),
    width: from.width + (to.width - from.width) * share,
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
