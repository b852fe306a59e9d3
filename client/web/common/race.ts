import type { Car, Input, Race as WholeRace, RaceEvent } from 'pitwall';

/** What a page reads of a race. Any `Race` of the package will do, and so will a stand-in for a scene. */
export type Race = Pick<WholeRace,
  | 'matchId' | 'trackName' | 'rulesName' | 'rulesSha256' | 'seats' | 'pieces' | 'route' | 'branches' | 'marks'
  | 'zones' | 'mesh' | 'surfaces' | 'image' | 'state' | 'rule'>;

/** What has been pressed and what has happened, each in the order of its frames. */
export interface History {
  readonly inputs: readonly Pick<Input, 'frame' | 'seat' | 'action' | 'skill' | 'effect'>[];
  readonly events: readonly RaceEvent[];
}

/** A seat, whichever car leads, or the whole track. */
export type Follow = number | 'leader' | 'track';

/** The best-placed car that is on the road, or else the winner. */
export function leaderOf(cars: Car[]): number {
  const order = (car: Car) => car.rank + (car.onCourse ? 0 : cars.length);
  return cars.map(order).indexOf(Math.min(...cars.map(order)));
}
