import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';

import type { Collision, Frame, Input, Pause, RaceEvent, Result } from 'pitwall';
import type { Race } from '../common/race.js';
import type { StageOptions } from '../common/scene/stage.js';
import type { Link } from './link.js';

/** How far a source can be trusted. */
export interface Badge {
  tone: 'busy' | 'good' | 'live' | 'warning' | 'bad';
  label: string;
  /** Sentences that explain the label. */
  details: string[];
  /** What must be said over the picture, such as why it stands still. */
  banner?: string;
}

/** A race that can be shown at any frame from `first` to `last`. */
export abstract class Source {
  abstract readonly race: Race;
  abstract readonly first: number;
  abstract readonly last: number;
  /** Where the timeline ends. It is past `last` while a file is being verified. */
  abstract readonly length: number;
  /** Whether `last` may yet grow. */
  abstract readonly growing: boolean;
  abstract readonly live: boolean;
  /** Only for a scene, which may have no route and no cars. */
  scene?: StageOptions['scene'];
  file?: { name: string; sha256: string };
  /** In the order of their frames. */
  inputs: Input[] = [];
  events: RaceEvent[] = [];
  collisions: Collision[] = [];
  pauses: Pause[] = [];
  /** The server's, if the match ended after `last`. */
  missedResults?: Result[];
  protected changed = true;

  /** The nearest frames on each side, or one frame twice. */
  abstract around(position: number): [Frame, Frame];
  abstract badge(): Badge;
  /** The fields of a link that lead to this race. */
  abstract address(): Link;

  /** Whether this is the race that a link names. One that names none fits any. */
  fits({ match, file }: Link): boolean {
    return (match === undefined || match === this.race.matchId) &&
      (file === undefined || this.file?.sha256.startsWith(file.toLowerCase()) === true);
  }

  /** Whether anything has changed since the last call. */
  poll(): boolean {
    const { changed } = this;
    this.changed = false;
    return changed;
  }

  close(): void {
    // Not every source has anything running behind it.
  }
}

/** One that has every frame from the start. */
export abstract class FileSource extends Source {
  readonly first = 0;
  readonly live = false;

  constructor(name: string, bytes: Uint8Array) {
    super();
    this.file = { name, sha256: bytesToHex(sha256(bytes)) };
  }

  around(position: number): [Frame, Frame] {
    return [this.frame(Math.floor(position)), this.frame(Math.ceil(position))];
  }

  address(): Link {
    return this.race.matchId ? { match: this.race.matchId } : { file: this.file?.sha256.slice(0, 16) };
  }

  protected abstract frame(number: number): Frame;
}
