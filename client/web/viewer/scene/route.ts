import { Box3, Vector3 } from 'three';

import type { Race, Section } from '../../src/index.js';

/** The middle of the road, by distance from the start line. */
export class Route {
  readonly sections: Section[];
  readonly length: number;
  readonly closed: boolean;
  readonly bounds = new Box3();

  constructor(race: Race) {
    this.sections = race.route;
    this.length = race.route.at(-1)?.distance ?? 0;
    this.closed = race.state().closed;
    for (const section of race.route) {
      this.bounds.expandByPoint(across(section, -section.width / 2));
      this.bounds.expandByPoint(across(section, section.width / 2));
    }
  }

  /** The section at or before this distance, moved up to it. */
  at(distance: number): Section {
    const along = this.closed
      ? ((distance % this.length) + this.length) % this.length
      : Math.min(Math.max(distance, 0), this.length);
    const next = Math.max(1, this.sections.findIndex((section) => section.distance >= along));
    const [from, to] = [this.sections[next - 1], this.sections[next]];
    if (!from || !to) throw new Error('the track has no route');
    const share = (along - from.distance) / (to.distance - from.distance || 1);
    return {
      ...from,
      centre: across(from, 0).lerp(across(to, 0), share).toArray(),
      width: from.width + (to.width - from.width) * share,
      distance: along,
    };
  }

  /** The turn about +Y that points -Z along the road, smoothed over `span` metres. */
  heading(distance: number, span = 0.1): number {
    const way = across(this.at(distance + span), 0).sub(across(this.at(distance - span), 0));
    return Math.atan2(-way.x, -way.z);
  }

  /** Sections at even steps, and no more than `most` of them. */
  every(step: number, most = 2000): Section[] {
    const count = Math.min(Math.ceil(this.length / step), most);
    return Array.from({ length: count }, (_, index) => this.at((this.length * index) / count));
  }
}

/** A point `right` metres from the middle of the road, and `up` above it. */
export function across(section: Section, right: number, up = 0): Vector3 {
  return new Vector3(...section.centre)
    .addScaledVector(new Vector3(...section.right), right)
    .addScaledVector(new Vector3(...section.up), up);
}
