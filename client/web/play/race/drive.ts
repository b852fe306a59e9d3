import type { Frame, Input, Race, RaceEvent, Skill } from 'pitwall';

export interface Span { from: Frame; to: Frame }

/** What to draw now, and what has happened since the last moment. */
export interface Moment extends Span {
  /** How far from one frame to the other. */
  share: number;
  ghost?: Span;
  inputs: Input[];
  events: RaceEvent[];
  /** Why the race stands still, if it does. */
  holdUp?: string;
}

/** A race that the player is in, on a server or in this page. */
export interface Drive {
  readonly race: Race;
  /** Null for a spectator. */
  readonly seat: number | null;
  readonly ghost?: Race;
  advance(nowMs: number): Moment;
  press(skill: Skill): void;
  release(skill: Skill): void;
}
