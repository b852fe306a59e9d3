import type { Follow } from '../common/race.js';

/** The part of the address after `#`, which a browser sends to no server. */
export interface Link {
  /** The match that a replay must hold, or that is watched. */
  match?: string;
  /** How the SHA-256 of the file must begin, where there is no match to name. */
  file?: string;
  /** A spectator's ticket. Empty to watch without one. */
  watch?: string;
  /** A match of the server's open lobby, whose replay the page fetches. */
  replay?: string;
  frame?: number;
  follow?: Follow;
  forces?: boolean;
}

function wholeNumber(text: string | null): number | undefined {
  return text !== null && /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

export function readLink(hash: string): Link {
  const fields = new URLSearchParams(hash.slice(1));
  const follow = fields.get('follow');
  const name = (field: string) => fields.get(field) || undefined;
  return {
    match: name('match') ?? name('replay'),
    file: name('file'),
    watch: fields.get('watch') ?? undefined,
    replay: name('replay'),
    frame: wholeNumber(fields.get('frame')),
    follow: follow === 'track' || follow === 'leader' ? follow : wholeNumber(follow),
    forces: fields.get('forces') === '1',
  };
}

export function writeLink({ watch, replay, match, file, frame, follow, forces }: Link): string {
  const fields = Object.entries({
    watch, replay, match: replay ? undefined : match, file, frame, follow, forces: forces ? 1 : undefined,
  });
  const given = fields.flatMap(([field, value]) => (value === undefined ? [] : [[field, String(value)]]));
  return `#${new URLSearchParams(given).toString()}`;
}

/** Which race a link is to, or a page holds. */
export function raceName({ match, file }: Link): string {
  return match ? `match ${match}` : `the file whose SHA-256 begins ${file?.slice(0, 16) ?? ''}`;
}
