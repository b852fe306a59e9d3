import type { Frame, Input, Race as WholeRace, RaceEvent } from '../src/index.js';

/** What the page reads of a race, so that a scene can stand in for one. */
export type Race = Pick<WholeRace,
  | 'matchId' | 'trackName' | 'rulesName' | 'rulesSha256' | 'seats' | 'pieces' | 'route' | 'branches' | 'marks'
  | 'zones' | 'mesh' | 'state' | 'rule'>;

/** How far a source can be trusted. */
export interface Badge {
  tone: 'busy' | 'good' | 'live' | 'warning' | 'bad';
  label: string;
  /** Sentences that explain the label. */
  details: string[];
}

/** A race that can be shown at any frame from `first` to `last`. */
export interface Source {
  readonly race: Race;
  /** Only for a scene, which may have no route and no cars. `ground` is its endless plane. */
  readonly scene?: { ground: boolean };
  readonly first: number;
  readonly last: number;
  /** Where the timeline ends. It is past `last` while a file is being verified. */
  readonly length: number;
  /** Whether `last` may yet grow. */
  readonly growing: boolean;
  readonly live: boolean;
  /** In the order of their frames. */
  readonly inputs: readonly Input[];
  readonly events: readonly RaceEvent[];

  /** The nearest frames on each side, or one frame twice. */
  around(position: number): [Frame, Frame];
  /** Whether anything has changed since the last call. */
  poll(): boolean;
  badge(): Badge;
  close(): void;
}
