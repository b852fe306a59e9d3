// What the HUD says to the player.
import type { Car, Input, Race, RaceEvent } from 'pitwall';

import { bindings } from './bindings.js';

const reasons: Record<Input['effect'], string | undefined> = {
  acted: undefined,
  already_held: undefined,
  not_held: undefined,
  race_not_started: 'wait for the green light',
  not_racing: 'your car is off the road',
  no_such_skill: 'this car cannot do that here',
  part_broken: 'a part that it needs is broken',
  battery_empty: 'not enough charge',
  not_ready: 'not ready yet',
  in_the_air: 'no tire is on the road',
};

const mishaps: Partial<Record<RaceEvent['kind'], string>> = {
  fell: 'Fell off', off_course: 'Off the course', upturned: 'Upturned', wrong_way: 'Wrong way', stuck: 'Stuck',
};

/** Why a press did nothing. */
export function refusalText({ action, skill, effect }: Input, car: Car): string | undefined {
  const isTooHot = /^(boost|swerve)/.test(skill) && effect === 'not_ready' && car.overheated;
  const reason = isTooHot ? 'the motor is too hot' : reasons[effect];
  return action === 'press' && reason ? `${bindings[skill].label}: ${reason}` : undefined;
}

/** What an event means to the player in that seat. */
export function newsText(race: Race, own: number, { kind, seat, by, part }: RaceEvent): string | undefined {
  const partName = race.pieces.find((piece) => piece.seat === seat && piece.part === part)?.name ?? 'part';
  if (seat !== own) return by === own && kind === 'broke' ? `You broke their ${partName}` : undefined;
  if (kind === 'broke') return `Your ${partName} broke`;
  const penaltyS = race.rule('respawn.penalty_s');
  const mishap = mishaps[kind];
  return mishap && penaltyS ? `${mishap}: +${penaltyS} s` : mishap;
}
