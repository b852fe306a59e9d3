import { framesPerSecond, isHold } from 'pitwall';
import type { Input, RaceEvent, Roster } from 'pitwall';
import type { Race } from './race.js';

const spaced = (name: string) => name.replaceAll('_', ' ');

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function clockText(seconds: number): string {
  const ms = Math.round(Math.abs(seconds) * 1000);
  const rest = ((ms % 60_000) / 1000).toFixed(3).padStart(6, '0');
  return `${seconds < 0 ? '−' : ''}${Math.floor(ms / 60_000)}:${rest}`;
}

export function frameTimeText(frames: number): string {
  return clockText(frames / framesPerSecond);
}

export function seatName(race: Race, seat: number): string {
  const { playerId = '', carName = '' } = race.seats[seat] ?? {};
  return playerId === '' ? carName : playerId;
}

export function inputText({ action, skill, effect, frame, askedFrame }: Input): string {
  if (action === 'quit') return 'left the match';
  const verb = action === 'release' ? 'released' : isHold(skill) ? 'held' : 'pressed';
  const late = frame - askedFrame;
  const lateness = late > 0 ? `, ${late} ${late === 1 ? 'frame' : 'frames'} late` : '';
  return `${verb} ${spaced(skill)}${lateness}${effect === 'acted' ? '' : `: ${spaced(effect)}`}`;
}

/** A line for the lobby, then one for each seat. */
export function rosterText({ trackName, rulesName, seats }: Roster): string {
  const lines = seats.map(({ playerId, carName, team, present, bot }, seat) =>
    [`Seat ${seat}`, playerId, carName, team, bot ? 'bot' : present ? 'here' : 'awaited'].filter(Boolean).join(' · '));
  const race = seats.length > 0 ? [`${trackName} · ${rulesName}`] : [];
  return ['Waiting for the race to start…', ...race, ...lines].join('\n');
}

/** `putOut` is for a mishap that no respawn followed. */
export function eventText(race: Race, { kind, seat, by, part, damageJ }: RaceEvent, putOut: boolean): string {
  const struck = race.pieces.find((piece) => piece.seat === seat && piece.part === part)?.name ?? '';
  const dealer = by === null ? '' : ` by seat ${by}`;
  switch (kind) {
    case 'hit': return `${struck} hit${dealer}, ${damageJ.toFixed(2)} J`;
    case 'broke': return `${struck} broken${dealer}`;
    case 'disabled': return `disabled${dealer}`;
    case 'lap': return 'completed a lap';
    case 'finish': return 'finished';
    case 'quit': return 'quit';
    case 'out': return 'out of the round';
    default: return putOut ? spaced(kind) : `respawned: ${spaced(kind)}`;
  }
}
