// Reads the structs of the C headers, field by field and in their order.
import { skills } from './types.js';
import type * as T from './types.js';

/** As in `enum PitwallNames`. */
const nameLists = [
  'skill', 'action', 'effect', 'event', 'status', 'piece', 'material', 'certainty', 'phase',
  'verdict', 'driver', 'connection',
] as const;
export type Namer = (list: number, value: number) => string;

export class Fields {
  constructor(private view: DataView, private at: number, private namer: Namer) {}

  /** Passes over fields that are not wanted. */
  skip(bytes: number): this {
    this.at += bytes;
    return this;
  }

  private next(bytes: number): number {
    return (this.at += bytes) - bytes;
  }

  u32(): number {
    return this.view.getUint32(this.next(4), true);
  }

  i32(): number {
    return this.view.getInt32(this.next(4), true);
  }

  f32(): number {
    return this.view.getFloat32(this.next(4), true);
  }

  f64(): number {
    return this.view.getFloat64(this.next(8), true);
  }

  flag(): boolean {
    return this.u32() !== 0;
  }

  hash(): string {
    return this.view.getBigUint64(this.next(8), true).toString(16).padStart(16, '0');
  }

  decimal(): string {
    return this.view.getBigUint64(this.next(8), true).toString();
  }

  index(): number | null {
    return unlessNegative(this.i32());
  }

  vector(): T.Vector {
    return [this.f32(), this.f32(), this.f32()];
  }

  rotation(): T.Rotation {
    return [this.f32(), this.f32(), this.f32(), this.f32()];
  }

  skillSet(): T.Skill[] {
    const bits = this.u32();
    return skills.filter((_, skill) => bits & (1 << skill));
  }

  name(list: (typeof nameLists)[number]): string {
    return this.namer(nameLists.indexOf(list), this.i32());
  }
}

function unlessNegative(value: number): number | null {
  return value < 0 ? null : value;
}

export interface Layout<Item> {
  size: number;
  read(fields: Fields): Item;
}

/** Splits vertices of floats into an array for each attribute. `widths` are in the order of the struct. */
export function deinterleave<Name extends string>(
  vertices: ArrayBuffer, widths: Record<Name, number>,
): Record<Name, Float32Array> {
  const floats = new Float32Array(vertices);
  const stride = Object.values<number>(widths).reduce((sum, width) => sum + width);
  let offset = 0;
  return Object.fromEntries(Object.entries<number>(widths).map(([name, width]) => {
    const attribute = new Float32Array((floats.length / stride) * width);
    for (let at = 0; at < attribute.length; ++at) {
      attribute[at] = floats[Math.floor(at / width) * stride + offset + (at % width)] ?? 0;
    }
    offset += width;
    return [name, attribute];
  })) as Record<Name, Float32Array>;
}

export const vertexBytes = 24;

export function meshOf(vertices: ArrayBuffer): T.Mesh {
  return deinterleave(vertices, { positions: 3, normals: 3 });
}

/** The sections of each branch, from all of them in turn. */
export function byBranch(sections: T.Section[]): T.Section[][] {
  const branches: T.Section[][] = [];
  for (const each of sections) (branches[each.branch ?? 0] ??= []).push(each);
  return branches;
}

export const raceState: Layout<T.RaceState> = {
  size: 40,
  read: (f) => ({
    hash: f.hash(), frame: f.u32(), clockFrames: f.i32(), round: f.u32(), rounds: f.u32(),
    laps: f.u32(), closed: f.flag(), over: f.flag(), predicted: f.flag(),
  }),
};

export const car: Layout<T.Car> = {
  size: 120,
  read: (f) => ({
    timeS: unlessNegative(f.f64()), position: f.vector(), rotation: f.rotation(),
    velocity: f.vector(), onCourse: f.flag(), rank: f.u32(),
    status: f.name('status') as T.Car['status'], laps: f.u32(), progress: f.f32(),
    respawns: f.u32(), points: f.u32(), charge: f.u32(), fullCharge: f.u32(),
    held: f.skillSet(), ready: f.skillSet(), damage: f.f32(), teamRank: f.u32(), teamPoints: f.u32(),
    heat: f.f64(), overheated: f.flag(), slipstream: f.flag(),
  }),
};

export const piece: Layout<Omit<T.Piece, 'name'>> = {
  size: 20,
  read: (f) => ({
    kind: f.name('piece') as T.Piece['kind'], material: f.name('material') as T.Material,
    seat: f.index(), part: f.index(), hasLook: f.flag(),
  }),
};

export const classPart: Layout<Omit<T.ClassPart, 'name'>> = {
  size: 32,
  read: (f) => ({
    kind: f.name('piece') as T.Piece['kind'], material: f.name('material') as T.Material,
    mass: unlessNegative(f.f32()), toughnessJ: f.f32(), driveImpulseNs: f.f32(),
    surfaceTopSpeedMps: f.f32(), charge: f.u32(), skills: f.skillSet(),
  }),
};

export const pieceState: Layout<T.PieceState> = {
  size: 36,
  read: (f) => ({ position: f.vector(), rotation: f.rotation(), visible: f.flag(), damage: f.f32() }),
};

export const section: Layout<T.Section> = {
  size: 72,
  read: (f) => ({
    centre: f.vector(), right: f.vector(), up: f.vector(), width: f.f32(), wallHeight: f.f32(),
    distance: f.f32(), surface: f.name('material') as T.Material,
    wall: f.name('material') as T.Material, branch: f.index(), gap: f.flag(), openLeft: f.flag(),
    openRight: f.flag(),
  }),
};

const markKinds = ['checkpoint', 'grid', 'respawn'] as const;

export const mark: Layout<T.Mark> = {
  size: 40,
  read: (f) => ({
    kind: markKinds[f.i32()] ?? 'checkpoint', position: f.vector(), rotation: f.rotation(),
    width: f.f32(), declared: f.flag(),
  }),
};

export const contact: Layout<T.Contact> = {
  size: 36,
  read: (f) => ({
    position: f.vector(), normal: f.vector(), force: f.f32(), seatA: f.index(), seatB: f.index(),
  }),
};

export const event: Layout<T.RaceEvent> = {
  size: 28,
  read: (f) => ({
    frame: f.u32(), seat: f.i32(), kind: f.name('event') as T.RaceEvent['kind'], by: f.index(),
    part: f.index(), damageJ: f.f32(),
    certainty: f.name('certainty') as T.RaceEvent['certainty'],
  }),
};

export const input: Layout<T.Input> = {
  size: 24,
  read: (f) => ({
    frame: f.u32(), askedFrame: f.u32(), seat: f.i32(),
    action: f.name('action') as T.Input['action'], skill: f.name('skill') as T.Skill,
    effect: f.name('effect') as T.Input['effect'],
  }),
};

export const result: Layout<T.Result> = {
  size: 48,
  read: (f) => ({
    timeS: unlessNegative(f.f64()), seat: f.i32(), rank: f.u32(),
    status: f.name('status') as T.Result['status'], laps: f.u32(), progress: f.f32(),
    respawns: f.u32(), points: f.u32(), damageDealtJ: f.f32(), teamRank: f.u32(), teamPoints: f.u32(),
  }),
};

export const rosterSeat: Layout<Omit<T.RosterSeat, keyof T.Seat>> = {
  size: 8,
  read: (f) => ({ present: f.flag(), bot: f.flag() }),
};

const udpFieldBytes = 16;

const countdown = (seconds: number) => (seconds < 0 ? null : seconds);
export const clientStatus: Layout<Omit<T.ClientStatus, 'refusal' | 'problem' | 'results'>> = {
  size: 96,
  read: (f) => ({
    endHash: f.hash(), phase: f.name('phase') as T.ClientStatus['phase'], done: f.flag(),
    aborted: f.flag(), seat: f.index(), frame: f.u32(), inputFrame: f.u32(), blend: f.f32(),
    roundTripS: f.f32(), hashesChecked: f.u32(), desyncs: f.u32(), rollbacks: f.u32(),
    inputsApplied: f.u32(), inputsLate: f.u32(), inputsRefused: f.u32(),
    silenceS: f.skip(udpFieldBytes).f32(), inputsWaiting: f.u32(),
    connection: f.name('connection') as T.ClientStatus['connection'], resumesInS: countdown(f.f32()),
  }),
};

type ReplayNumbers = Omit<T.ReplayStatus, 'reason' | 'abortReason' | 'signerIds' | 'trackSha256' | 'carSha256s'>;
export const replayStatus: Layout<ReplayNumbers & { signers: number }> = {
  size: 40,
  read: (f) => ({
    hash: f.hash(), verdict: f.name('verdict') as T.ReplayStatus['verdict'], frames: f.u32(),
    verifiedFrames: f.u32(), failedFrame: f.index(), signers: f.u32(), signerChecked: f.flag(),
    seed: f.decimal(),
  }),
};
