import type { Car, RaceState, Result } from 'pitwall';
import { find, make, seatDisc, setText } from '../../common/dom.js';
import type { Follow, Race } from '../../common/race.js';
import { clockText, seatName } from '../../common/words.js';

export function resultText({ timeS, status }: Pick<Result, 'timeS' | 'status'>): string {
  return timeS === null ? status : clockText(timeS);
}

function gapText(car: Car, leader: Car, raceLength: number): string {
  if (car.timeS !== null || car.status !== 'running') return resultText(car);
  if (!car.onCourse) return 'respawn';
  return car === leader ? 'leader' : `+${((leader.progress - car.progress) * raceLength).toFixed(2)} m`;
}

function makeRow(race: Race, seat: number) {
  const [rank, gap] = [make('span', 'rank'), make('span', 'gap')];
  const [charge, health] = [make('i', 'charge'), make('i', 'health')];
  const name = [seatName(race, seat), race.seats[seat]?.team].filter(Boolean).join(' · ');
  const button = make('button', 'row', rank, seatDisc(seat),
    make('span', 'who', make('span', 'name', name), make('span', 'bars', charge, health)), gap);
  return { button, rank, gap, charge, health };
}

/** The cars in order. A click on one follows it. */
export class Standings {
  private readonly rows: ReturnType<typeof makeRow>[];

  constructor(private race: Race, onFollow: (seat: number) => void) {
    this.rows = race.seats.map((_, seat) => makeRow(race, seat));
    this.rows.forEach(({ button }, seat) => { button.onclick = () => { onFollow(seat); }; });
    find('standings', HTMLElement).replaceChildren(...this.rows.map(({ button }) => button));
  }

  show(state: RaceState, cars: Car[], follow: Follow): void {
    if (cars.length === 0) return;
    const order = [...cars].sort((a, b) => a.rank - b.rank);
    const leader = cars.reduce((best, car) => (car.progress > best.progress ? car : best));
    const raceLength = state.laps * (this.race.route.at(-1)?.distance ?? 0);
    cars.forEach((car, seat) => {
      const row = this.rows[seat];
      if (!row) return;
      const points = state.rounds > 1 ? `${car.points} pt · ` : '';
      setText(row.rank, car.rank === 0 ? '–' : String(car.rank));
      setText(row.gap, points + gapText(car, leader, raceLength));
      row.charge.style.setProperty('--level', String(car.charge / Math.max(car.fullCharge, 1)));
      row.health.style.setProperty('--level', String(1 - car.damage));
      row.button.style.order = String(order.indexOf(car));
      row.button.dataset.status = car.status;
      row.button.setAttribute('aria-pressed', String(follow === seat));
      row.button.title = `${this.race.seats[seat]?.carName ?? ''}: charge ${car.charge} of ${car.fullCharge}, ` +
        `worst part ${Math.round(100 * car.damage)}% damaged, ${car.respawns} respawns` +
        (car.teamRank > 0 ? `; its team has rank ${car.teamRank} and ${car.teamPoints} points` : '');
    });
  }
}
