import type { Follow } from '../shared/race.js';

/** The part of the address after `#`, which a browser sends to no server. */
export interface Link {
  /** The match that a replay must hold, or that is watched. */
  match?: string;
  /** A spectator's ticket, or a match's id. Empty for whichever match is running. */
  watch?: string;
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
  return {
    match: fields.get('match') ?? undefined,
    watch: fields.get('watch') ?? undefined,
    frame: wholeNumber(fields.get('frame')),
    follow: follow === 'track' || follow === 'leader' ? follow : wholeNumber(follow),
    forces: fields.get('forces') === '1',
  };
}

/** It leaves out the ticket, which is its holder's alone. */
export function writeLink({ match, frame, follow, forces }: Link): string {
  const fields = new URLSearchParams();
  if (match) fields.set('match', match);
  if (frame !== undefined) fields.set('frame', String(frame));
  if (follow !== undefined) fields.set('follow', String(follow));
  if (forces) fields.set('forces', '1');
  return `#${fields.toString()}`;
}
