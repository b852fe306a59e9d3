// What instruments on the cars would show: for sound, gauges and a garage.
import type { Layout } from './layouts.js';

/** A tire or a roller. */
export interface Wheel {
  /** As in its piece. */
  part: number;
  /** Of its rim, against the car. A tire's is negative in reverse. */
  speedMps: number;
  loadN: number;
}

export interface ElectricMotor {
  rpm: number;
  /** The frame's mean. It is negative while the car outruns the motor. */
  currentA: number;
  volts: number;
  /** Of its cells' capacity, from 0 to 1. */
  chargeLeft: number;
  temperatureC: number;
}

/** @internal */
export const wheel: Layout<Wheel> = {
  size: 12,
  read: (f) => ({ part: f.i32(), speedMps: f.f32(), loadN: f.f32() }),
};

/** @internal */
export const motor: Layout<ElectricMotor | null> = {
  size: 24,
  read: (f) => (f.flag()
    ? { rpm: f.f32(), currentA: f.f32(), volts: f.f32(), chargeLeft: f.f32(), temperatureC: f.f32() }
    : null),
};
