import type { Layout } from './layouts.js';
import type { Rotation, Vector } from './types.js';
import type { Wasm } from './wasm.js';

/** A rectangle across a zone, with -Z along the zone. */
export interface ZoneCut {
  /** Of its middle, in the world. */
  position: Vector;
  rotation: Rotation;
  width: number;
  height: number;
}

/** A space that acts on cars. Its vectors are in the axes of its cuts. */
export interface Zone {
  name: string;
  /** It is the space between each cut and the next. */
  cuts: ZoneCut[];
  /** m/s2 */
  push: Vector;
  /** m/s2, toward its middle. A magnetic road has a push down instead. */
  magnet: number;
  /** Those two add no speed beyond this. */
  topSpeed: number;
  wind: Vector;
  /** 1/s: how fast a body takes on the wind's velocity. */
  drag: number;
  /** The velocity of the floor. */
  conveyor: Vector;
  /** A factor on friction with the floor. */
  grip: number;
  /** Charge each second. */
  recharge: number;
  /** J each second, for each damaged part. */
  repair: number;
  /** Whether a car that enters it has left the course. */
  out: boolean;
}

/** @internal */
export const zoneEffects: Layout<Omit<Zone, 'name' | 'cuts'>> = {
  size: 64,
  read: (f) => ({
    push: f.vector(), magnet: f.f32(), topSpeed: f.f32(), wind: f.vector(), drag: f.f32(),
    conveyor: f.vector(), grip: f.f32(), recharge: f.u32(), repair: f.f32(), out: f.flag(),
  }),
};

/** @internal */
export const zoneCut: Layout<ZoneCut> = {
  size: 36,
  read: (f) => ({ position: f.vector(), rotation: f.rotation(), width: f.f32(), height: f.f32() }),
};

/** @internal */
export function zonesOf(wasm: Wasm, race: number): Zone[] {
  return wasm.list(zoneEffects, 'race_zones', race).map((zone, index) => ({
    name: wasm.text('race_zone_name', race, index),
    cuts: wasm.list(zoneCut, 'race_zone_cuts', race, index),
    ...zone,
  }));
}

/** @internal */
export function gravityOf(wasm: Wasm, race: number): Vector {
  return wasm.struct({ size: 12, read: (f) => f.vector() }, 'race_gravity', race);
}
