// A race with no server, against the ghost of the best run so far. A ghost is a car and its
// inputs, which a second race runs again.
import { LocalRace } from 'pitwall';
import type { Driver, Input, LocalInput, RaceEvent, Result, Skill } from 'pitwall';

import { fromBase64, keep, recall, toBase64 } from '../storage.js';
import type { Drive, Moment, Span } from './drive.js';
import { FrameClock } from './frame_clock.js';

export interface Course { track: Uint8Array; rules: Uint8Array; laps: number }

interface Run {
  /** Baked, in base64. */
  car: string;
  inputs: (LocalInput & { frame: number })[];
}

/** FNV-1a. A changed track or changed rules begin a new record. */
function recordKey({ track, rules, laps }: Course): string {
  const mix = (hash: number, byte: number) => Math.imul(hash ^ byte, 0x01000193);
  return `ghost.${(rules.reduce(mix, track.reduce(mix, 0x811c9dc5)) >>> 0).toString(16)}.${laps}`;
}

function spanOf(race: LocalRace): Span {
  const frame = race.frame();
  return { from: frame, to: frame };
}

export class Practice implements Drive {
  readonly seat = 0;
  readonly ended: Promise<void>;
  private end?: () => void;
  private readonly clock = new FrameClock();
  private readonly run: Run;
  private waiting: LocalInput[] = [];
  private own: Span;
  private ghosts: Span;

  private constructor(
    readonly race: LocalRace, readonly ghost: LocalRace, car: Uint8Array, private key: string, private best?: Run,
  ) {
    this.ended = new Promise((resolve) => { this.end = resolve; });
    this.run = { car: toBase64(car), inputs: [] };
    this.own = spanOf(race);
    this.ghosts = spanOf(ghost);
  }

  /** Until the player has beaten it, the ghost is that bot. */
  static async start(course: Course, car: Uint8Array, bot: { car: Uint8Array; driver: Driver }): Promise<Practice> {
    const key = recordKey(course);
    const race = await LocalRace.create({ ...course, cars: [car] });
    try {
      const best = recall(key) as Run;
      return new Practice(race, await LocalRace.create({ ...course, cars: [fromBase64(best.car)] }), car, key, best);
    } catch {
      // There is no record, or its car no longer races.
      const ghost = await LocalRace.create({ ...course, cars: [bot.car], drivers: [bot.driver] });
      return new Practice(race, ghost, car, key);
    }
  }

  get ghostName(): string {
    return this.best ? 'Your best' : 'Ghost';
  }

  advance(nowMs: number): Moment {
    const inputs: Input[] = [];
    const events: RaceEvent[] = [];
    for (let due = this.clock.framesDue(nowMs); due > 0 && !this.race.over(); --due) {
      const before = [this.race.frame(), this.ghost.frame()] as const;
      this.run.inputs.push(...this.waiting.map((input) => ({ ...input, frame: before[0].state.frame })));
      this.race.step(this.waiting);
      this.waiting = [];
      this.stepGhost();
      inputs.push(...this.race.inputs());
      events.push(...this.race.events());
      this.own = { from: before[0], to: this.race.frame() };
      this.ghosts = { from: before[1], to: this.ghost.frame() };
    }
    const isOver = this.race.over();
    if (isOver) this.end?.();
    return { ...this.own, share: isOver ? 1 : this.clock.share, ghost: this.ghosts, inputs, events };
  }

  press(skill: Skill): void {
    this.waiting.push({ seat: 0, action: 'press', skill });
  }

  release(skill: Skill): void {
    this.waiting.push({ seat: 0, action: 'release', skill });
  }

  /** Once it has ended: the player's result and the ghost's. A better run becomes the ghost. */
  settle(): { own: Result; ghost: Result; isRecord: boolean } {
    while (!this.ghost.over()) this.stepGhost();
    const [[own], [ghost]] = [this.race.results(), this.ghost.results()];
    if (!own || !ghost) throw new Error('a race has no result for its only seat');
    const isRecord = own.timeS !== null && own.timeS < (ghost.timeS ?? Infinity);
    if (isRecord) keep(this.key, this.run);
    return { own, ghost, isRecord };
  }

  private stepGhost(): void {
    const { frame } = this.ghost.state();
    this.ghost.step(this.best?.inputs.filter((input) => input.frame === frame));
  }
}
