import type { Layout } from './layouts.js';

/** Between two cars, with no damage. Blows within half a second of each other are one collision. */
export interface Collision {
  frame: number;
  /** The lower. */
  seatA: number;
  seatB: number;
  /** What its first frame took from their motion. */
  energyJ: number;
}

/** @internal */
export const collision: Layout<Collision> = {
  size: 16,
  read: (f) => ({ frame: f.u32(), seatA: f.u32(), seatB: f.u32(), energyJ: f.f32() }),
};
