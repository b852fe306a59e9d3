import { framesPerSecond } from 'pitwall';
import type { Car, RaceState } from 'pitwall';

import { find, make, seatDisc, setText } from '../../common/dom.js';
import { TrackMap } from '../../common/map.js';
import { frameTimeText } from '../../common/words.js';
import { element, ordinal, setLevel } from '../widgets.js';
import type { Drive, Moment } from './drive.js';

const messageMs = 2200;
const greenLightFrames = 45;

function bannerText({ clockFrames }: RaceState, car: Car | undefined, isAlone: boolean): string {
  if (clockFrames < 0) return String(Math.ceil(-clockFrames / framesPerSecond));
  if (clockFrames < greenLightFrames) return 'Go';
  if (!car || car.status === 'running') return '';
  if (car.status !== 'finished') return car.status === 'disabled' ? 'Wrecked' : 'Out';
  return isAlone ? 'Finished' : `Finished ${ordinal(car.rank)}`;
}

/** Everything over the picture but the skills' buttons. */
export class Hud {
  private readonly map: TrackMap;
  private readonly rows: HTMLElement[];
  private readonly lapLength: number;
  private messageUntilMs = 0;

  /** `nameOf` may learn more as the race goes on. */
  constructor(private drive: Drive, private nameOf: (seat: number) => string, hasSkills: boolean) {
    const { race, seat, ghost } = drive;
    this.map = new TrackMap(find('map', HTMLCanvasElement), race);
    this.lapLength = race.route.at(-1)?.distance ?? 0;
    this.rows = race.seats.map((_, each) => make('li', each === seat ? 'own' : '', seatDisc(each), make('span', '')));
    element('standings').replaceChildren(...(ghost ? [] : this.rows));
    element('charge-gauge').hidden = !hasSkills;
    element('heat-gauge').hidden = !hasSkills || !race.rule('skills.heat');
    setText(element('advice'), seat === null ? ''
      : hasSkills ? 'Your car drives itself. Boost on the straights, and keep an eye on the heat.'
        : 'There is nothing to press: this race is won in the garage.');
    setText(element('message'), '');
  }

  say(text: string, tone: 'refusal' | 'news'): void {
    setText(element('message'), text);
    element('message').className = tone;
    this.messageUntilMs = performance.now() + messageMs;
  }

  show({ to, ghost, holdUp }: Moment, cars: Car[]): void {
    const { state } = to;
    const own = this.drive.seat === null ? undefined : cars[this.drive.seat];
    const car = own ?? cars.find(({ rank }) => rank === 1);
    const ghostCar = ghost?.to.cars()[0];
    this.map.show(ghostCar ? [...cars, ghostCar] : cars, this.drive.seat);
    this.rows.forEach((row, seat) => {
      row.style.order = String(cars[seat]?.rank);
      if (row.lastElementChild) setText(row.lastElementChild, this.nameOf(seat));
    });
    setText(element('clock'), frameTimeText(Math.max(state.clockFrames, 0)).slice(0, -1));
    setText(element('banner'), holdUp ? '' : bannerText(state, own, cars.length === 1));
    setText(element('hold-up'), holdUp ?? '');
    element('advice').hidden = state.clockFrames >= 0 || holdUp !== undefined;
    if (performance.now() > this.messageUntilMs) setText(element('message'), '');
    if (!car) return;
    const round = state.rounds > 1 ? `Round ${state.round + 1}/${state.rounds} · ` : '';
    setText(element('lap'), `${round}Lap ${Math.min(car.laps + 1, state.laps)}/${state.laps}`);
    if (ghostCar) this.showLead((car.progress - ghostCar.progress) * state.laps * this.lapLength);
    else this.showPlace(car.rank > 0 ? ordinal(car.rank) : '', `of ${cars.length}`);
    this.showGauges(car);
  }

  private showPlace(place: string, among: string): void {
    setText(element('place'), place);
    setText(element('among'), among);
  }

  private showLead(metres: number): void {
    this.showPlace(`${Math.abs(metres).toFixed(1)} m`, metres > -0.05 ? 'ahead' : 'behind');
  }

  private showGauges({ velocity, onCourse, charge, fullCharge, heat, overheated, slipstream }: Car): void {
    setText(element('speed'), (onCourse ? 3.6 * Math.hypot(...velocity) : 0).toFixed(1));
    setText(element('charge'), String(charge));
    setLevel(element('charge-gauge'), charge / Math.max(fullCharge, 1));
    setText(element('heat'), overheated ? 'Too hot' : `${Math.round(100 * heat)}%`);
    setLevel(element('heat-gauge'), heat);
    const boostMayOverheat = heat + (this.drive.race.rule('skills.heat.per_boost') ?? 0) >= 1;
    element('heat-gauge').dataset.state = overheated ? 'over' : boostMayOverheat ? 'hot' : 'cool';
    element('slipstream').hidden = !slipstream;
  }
}
