import * as layouts from './layouts.js';
import { Race } from './race.js';
import { skills } from './types.js';
import type { Input, RaceEvent, Result, Skill } from './types.js';
import { Wasm } from './wasm.js';
import type { WasmSource } from './wasm.js';

// As in the enums of local.h and common.h.
const option = { track: 0, rules: 1, grid: 2 };
const drivers = ['player', 'bot', 'random', 'novice', 'amateur'] as const;
const actions = ['press', 'release', 'quit'] as const;

/** Who plays a seat. `step` takes a player's inputs; the others are as in `pitwall race`: `bot` is the expert. */
export type Driver = (typeof drivers)[number] | 'expert';

/** The track, cars and rules are baked: by `pitwall bake`, or from a client's `content()`. */
export interface LocalRaceOptions {
  track: Uint8Array;
  /** By seat. */
  cars: Uint8Array[];
  /** By default, the built-in `battle`. */
  rules?: Uint8Array;
  /** Draws the grid and the bots' play; 1 by default. A replay's status gives it as a string. */
  seed?: number | bigint | string;
  laps?: number;
  rounds?: number;
  /** The seats, from the front slot back. By default the seed draws them. */
  grid?: number[];
  /** By seat. By default each is a `player`. */
  drivers?: Driver[];
  /** By default, `pitwall.wasm` beside this package's code. */
  wasm?: WasmSource;
}

/** A replay's `inputs()` are of this type too. */
export interface LocalInput {
  seat: number;
  action: Input['action'];
  /** A quit needs none. */
  skill?: Skill;
}

function whole(field: string, value: number, most: number): number {
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw new TypeError(`${field}: must be a whole number from 0 to ${most}`);
}

function choice(field: string, value: string | undefined, names: readonly string[]): number {
  if (value !== undefined && names.includes(value)) return names.indexOf(value);
  throw new TypeError(`${field}: '${String(value)}' is unknown; give one of: ${names.join(', ')}`);
}

function bytesOf(field: string, value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  throw new TypeError(`${field}: must be a Uint8Array`);
}

/** A `PitwallLocalSetup`. */
function setupBytes({ seed = 1, laps = 1, rounds = 1 }: LocalRaceOptions): Uint8Array {
  const isExact = typeof seed !== 'number' || Number.isSafeInteger(seed);
  if (!isExact || !/^\d+$/.test(String(seed)) || BigInt(seed) >= 2n ** 64n) {
    throw new TypeError('seed: must be a whole number from 0 to 2^64 - 1, and past 2^53 a bigint or a string');
  }
  const setup = new DataView(new ArrayBuffer(16));
  setup.setBigUint64(0, BigInt(seed), true);
  setup.setUint32(8, whole('laps', laps, 2 ** 32 - 1), true);
  setup.setUint32(12, whole('rounds', rounds, 2 ** 32 - 1), true);
  return new Uint8Array(setup.buffer);
}

/** An array of `PitwallInput`. */
function inputBytes(inputs: readonly LocalInput[]): Uint8Array {
  const bytes = new DataView(new ArrayBuffer(inputs.length * layouts.input.size));
  inputs.forEach(({ seat, action, skill }, index) => {
    const [field, at] = [`inputs[${index}]`, index * layouts.input.size];
    bytes.setInt32(at + 8, whole(`${field}.seat`, seat, 255), true);
    bytes.setInt32(at + 12, choice(`${field}.action`, action, actions), true);
    bytes.setInt32(at + 16, action === 'quit' ? 0 : choice(`${field}.skill`, skill, skills), true);
  });
  return new Uint8Array(bytes.buffer);
}

function problem(wasm: Wasm, local: number): Error {
  return new Error(wasm.text('local_problem', local));
}

/**
 * A race with no server, which you step: for practice, ghosts and tools. Nobody vouches for it, so
 * take a ranked time only from a paced server. A call that throws has changed nothing.
 */
export class LocalRace extends Race {
  private constructor(wasm: Wasm, private local: number) {
    super(wasm, wasm.call('local_race', local));
  }

  static async create(options: LocalRaceOptions): Promise<LocalRace> {
    const { track, cars, rules, grid } = options;
    if (!Array.isArray(cars)) throw new TypeError('cars: must be an array, with a baked car for each seat');
    const seats = options.drivers ?? cars.map(() => 'player');
    if (seats.length !== cars.length) {
      throw new TypeError(`drivers: lists ${seats.length}, but cars lists ${cars.length}`);
    }
    const wasm = await Wasm.load(options.wasm);
    const local = wasm.call('local_new');
    const give = (bytes: Uint8Array, call: (at: number, size: number) => number) => {
      if (wasm.lend(bytes, (at) => call(at, bytes.length)) === 0) throw problem(wasm, local);
    };
    const set = (which: number, bytes: Uint8Array) => {
      give(bytes, (at, size) => wasm.call('local_set', local, which, at, size));
    };
    set(option.track, bytesOf('track', track));
    if (rules !== undefined) set(option.rules, bytesOf('rules', rules));
    if (grid) set(option.grid, Uint8Array.from(grid, (seat, slot) => whole(`grid[${slot}]`, seat, 255)));
    for (const [seat, car] of cars.entries()) {
      const driver = choice(`drivers[${seat}]`, seats[seat] === 'expert' ? 'bot' : seats[seat], drivers);
      give(bytesOf(`cars[${seat}]`, car), (at, size) => wasm.call('local_add_car', local, at, size, driver));
    }
    give(setupBytes(options), (at, size) => wasm.call('local_start', local, at, size));
    return new LocalRace(wasm, local);
  }

  over(): boolean {
    return this.state().over;
  }

  /** Runs one frame with the players' inputs, up to 128. Once the race is over it does nothing. */
  step(inputs: readonly LocalInput[] = []): void {
    const run = (at: number) => this.wasm.call('local_step', this.local, at, layouts.input.size, inputs.length);
    this.require(inputs.length === 0 ? run(0) : this.wasm.lend(inputBytes(inputs), run));
  }

  /** Those of the last frame that ran, the bots' too, with what each did. None after a restore. */
  inputs(): Input[] {
    return this.wasm.list(layouts.input, 'local_inputs', this.local);
  }

  /** Those of the last frame that ran. None after a restore. */
  events(): RaceEvent[] {
    return this.wasm.list(layouts.event, 'local_events', this.local);
  }

  /** From the first rank down, as they stand. */
  results(): Result[] {
    return this.wasm.list(layouts.result, 'local_results', this.local);
  }

  /** The race, its bots and its inputs so far. */
  save(): Uint8Array<ArrayBuffer> {
    return this.file('local_save');
  }

  /** Takes a save of any race that was created with the same options, on any platform. */
  restore(saved: Uint8Array): void {
    const bytes = bytesOf('saved', saved);
    this.require(this.wasm.lend(bytes, (at) => this.wasm.call('local_restore', this.local, at, bytes.length)));
  }

  /**
   * The race so far, for `Replay.open`, `pitwall verify` and the viewer. It is unsigned, and names no
   * match or player. Making it runs the race again from its start.
   */
  replay(): Uint8Array<ArrayBuffer> {
    return this.file('local_replay');
  }

  private file(name: string): Uint8Array<ArrayBuffer> {
    const bytes = this.wasm.fetchAll(1, (at, capacity) => this.wasm.call(name, this.local, at, capacity));
    this.require(bytes.byteLength);
    return new Uint8Array(bytes);
  }

  private require(success: number): void {
    if (success === 0) throw problem(this.wasm, this.local);
  }
}
