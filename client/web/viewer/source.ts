import type { Frame, Input, RaceEvent } from 'pitwall';
import type { Race } from '../shared/race.js';
import type { StageOptions } from '../shared/scene/stage.js';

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
  /** Only for a scene, which may have no route and no cars. */
  readonly scene?: StageOptions['scene'];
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
