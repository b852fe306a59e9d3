import { collision } from './collisions.js';
import type { Collision } from './collisions.js';
import * as layouts from './layouts.js';
import { Race } from './race.js';
import type { Input, RaceEvent, ReplayStatus } from './types.js';
import { Wasm } from './wasm.js';
import type { WasmSource } from './wasm.js';

/** As in `enum PitwallReplayText`. */
const text = { reason: 0, abortReason: 1, signerId: 2, trackSha256: 3, carSha256: 4 };
/** As in `enum PitwallStrangers`. */
const strangers = { mismatch: 0, untrusted: 1, accepted: 2 };
const keyBytes = 32;

/** As in `enum PitwallPauseCause`. */
const pauseCauses = ['crash', 'suspend', 'move'] as const;

/** The match stood still while it passed from one process to another. It is in nobody's time. */
export interface Pause {
  /** The frame that was open. */
  frame: number;
  cause: (typeof pauseCauses)[number];
  /** With the countdown. */
  durationS: number;
}

const pause: layouts.Layout<Pause> = {
  size: 12,
  read: (f) => ({ frame: f.u32(), cause: pauseCauses[f.i32()] ?? 'crash', durationS: f.u32() / 1000 }),
};

/** A text holds keys as PEM or as 64 hexadecimal digits. With no key, a replay of a match is `untrusted`. */
export interface ReplayOptions {
  /** The public keys that may have signed it. Under any other, or unsigned, it is a `mismatch`. */
  keys?: string[];
  /** Without `keys`: a match that only these signed holds, and any other is `untrusted`. */
  trustedKeys?: string[];
  /** Without `keys`: a match holds whoever signed it. */
  anySigner?: boolean;
  wasm?: WasmSource;
}

/** A comment, a key in hexadecimal, or one in PEM, whose DER has a fixed beginning. */
const keyPattern = /#.*|\b([0-9a-fA-F]{64})\b|MCowBQYDK2VwAyEA([A-Za-z0-9+/]{43}=)/g;

/** @internal */
export function keyBytesIn(text: string): number[] {
  return [...text.matchAll(keyPattern)].flatMap(([, hex = '', base64 = '']) => [
    ...Array.from(hex.matchAll(/../g), ([pair]) => parseInt(pair, 16)),
    ...Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
  ]);
}

function readKeys(text: string): number[] {
  const bytes = keyBytesIn(text);
  if (bytes.length > 0) return bytes;
  throw new TypeError('keys: give each Ed25519 public key as PEM or as 64 hexadecimal digits');
}

/** Verifies a replay a little at a time, and shows any frame that has been verified. */
export class Replay {
  /** Null if the file describes no race that this build can run. */
  readonly race: Race | null;

  private constructor(private wasm: Wasm, private handle: number) {
    const race = wasm.call('replay_race', handle);
    this.race = race === 0 ? null : new Race(wasm, race);
  }

  /** A file that cannot be read opens too, and gets its verdict. */
  static async open(file: Uint8Array, options: ReplayOptions = {}): Promise<Replay> {
    const { keys: required = [], trustedKeys = [], anySigner = false } = options;
    const lenience = anySigner ? strangers.accepted : strangers.untrusted;
    const [given, policy] = required.length > 0 ? [required, strangers.mismatch] : [trustedKeys, lenience];
    const keys = new Uint8Array(given.flatMap(readKeys));
    const wasm = await Wasm.load(options.wasm);
    return new Replay(wasm, wasm.lend(file, (fileAt) => wasm.lend(keys, (keysAt) =>
      wasm.call('replay_open_trusting', fileAt, file.length, keysAt, keys.length / keyBytes, policy))));
  }

  /** Goes on verifying for about this long, or by default until there is a verdict. */
  verify(budgetMs = Infinity): ReplayStatus {
    const deadline = performance.now() + budgetMs;
    while (this.wasm.call('replay_verify', this.handle) === 0 && performance.now() < deadline);
    return this.status();
  }

  status(): ReplayStatus {
    const { signers, ...status } = this.wasm.struct(layouts.replayStatus, 'replay_status', this.handle);
    const read = (which: number, index = 0) => this.wasm.text('replay_text', this.handle, which, index);
    return {
      ...status,
      reason: read(text.reason),
      abortReason: read(text.abortReason),
      signerIds: Array.from({ length: signers }, (_, index) => read(text.signerId, index)),
      trackSha256: read(text.trackSha256),
      carSha256s: (this.race?.seats ?? []).map((_, seat) => read(text.carSha256, seat)),
    };
  }

  /** Moves `race` to that frame, or to the last that is verified. Gives the frame shown. */
  seek(frame: number): number {
    return this.wasm.call('replay_seek', this.handle, Math.min(Math.max(frame, 0), 2 ** 31));
  }

  /** In order of frame. From `verifiedFrames` on, they are only the file's claims. */
  events(): RaceEvent[] {
    return this.wasm.list(layouts.event, 'replay_events', this.handle);
  }

  /** Those of the frames that have been verified, in order. */
  collisions(): Collision[] {
    return this.wasm.list(collision, 'replay_collisions', this.handle);
  }

  /** In order of frame. No simulation can check them, so they are the signer's word. */
  pauses(): Pause[] {
    return this.wasm.list(pause, 'replay_pauses', this.handle);
  }

  inputs(): Input[] {
    return this.wasm.list(layouts.input, 'replay_inputs', this.handle);
  }
}
