// The first screen: a track, a car, and how to race them.
import { make, setText } from '../common/dom.js';
import { errorText } from '../common/words.js';
import { showBackdrop } from './backdrop.js';
import { scales, valueText } from './figures.js';
import { checkCar, fetchBaked } from './lobby.js';
import type { CarReport, Figures, Listing, Match, Order, StockCar, Track } from './lobby.js';
import { fromBase64, keep, recall } from './storage.js';
import { button, element, markChosen, option, showAlert, showScreen, svg } from './widgets.js';

/** No car of the server has this name, since a name is never a path. */
export const ownCar = '/own';
const carsInBackdrop = 3;
const settings = {
  laps: ['1', '2', '3', '5'],
  seats: ['2', '3', '4', '6', '8'],
  strength: ['novice', 'amateur', 'expert'] as const,
};

interface Choice extends Record<keyof typeof settings, string> { track: string; car: string }

/** `entry` is what a server takes: a name, or JSON. */
export interface ChosenCar { entry: string; baked: Uint8Array }

function outlinePicture({ outline, closed }: Track): SVGElement {
  const axis = (which: number) => outline.filter((_, index) => index % 2 === which);
  const span = (values: number[]) => Math.max(...values) - Math.min(...values);
  // The longer way lies across the card.
  const [xs, ys] = span(axis(0)) >= span(axis(1)) ? [axis(0), axis(1)] : [axis(1).map((z) => -z), axis(0)];
  const viewBox = `${Math.min(...xs)} ${Math.min(...ys)} ${span(xs) || 1} ${span(ys) || 1}`;
  // Each point steers a curve between the middles of its two sides.
  const at = (index: number) => (closed ? index % xs.length : Math.min(index, xs.length - 1));
  const point = (a: number, b = a) =>
    [xs, ys].map((values) => ((values[at(a)] ?? 0) + (values[at(b)] ?? 0)) / 2).join();
  const curves = xs.map((_, index) => `Q${point(index + 1)} ${point(index + 1, index + 2)}`);
  return svg('svg', { viewBox }, svg('path', { d: `M${point(0, closed ? 1 : 0)}${curves.join('')}` }));
}

function carContent(name: string, about: string, figures: Figures): Node[] {
  const facts = ['top_speed_mps', 'mass'].flatMap((key) =>
    (figures[key] && scales[key] ? [valueText(figures[key].value, scales[key])] : []));
  return [make('b', '', name), make('small', 'about', about), ...facts.map((fact) => make('small', '', fact))];
}

export class Menu {
  private readonly choice: Choice;
  private own?: { json: string; report: CarReport };
  /** The rules and the JSON that `own` was checked with. */
  private checked = '';
  private invitation?: Match;
  private backdrop = new AbortController();

  /** `ownJson` gives the garage's car, if there is one. */
  constructor(private listing: Listing, private ownJson: () => string | undefined) {
    const usual = { track: listing.default_track, car: '', laps: '1', seats: '4', strength: 'novice' };
    this.choice = { ...usual, ...recall('choice') as Partial<Choice> };
    const byLength = [...listing.tracks]
      .sort((a, b) => Number(a.lanes > 0) - Number(b.lanes > 0) || a.length - b.length);
    element('tracks').replaceChildren(...byLength.map((track) => option('track', track.name, 'card', [
      outlinePicture(track), make('b', '', track.name),
      make('small', '', `${track.length.toFixed(0)} m · ${track.rules}`),
    ], () => { this.pick({ track: track.name }); })));
    for (const [key, values] of Object.entries(settings)) {
      element(key).replaceChildren(...values.map((value) => option(key, value, '', [value], () => {
        this.choose({ [key]: value });
      })));
    }
  }

  get track(): Track {
    const { tracks } = this.listing;
    const track = tracks.find(({ sha256 }) => sha256 === this.invitation?.track_sha256) ??
      tracks.find(({ name }) => name === (this.invitation?.track ?? this.choice.track)) ?? tracks[0];
    if (!track) throw new Error('This server has no track that loads.');
    return track;
  }

  get laps(): number {
    return this.track.closed ? Number(this.choice.laps) : 1;
  }

  get strength(): typeof settings.strength[number] {
    return settings.strength.find((known) => known === this.choice.strength) ?? 'novice';
  }

  /** Those that the track's rules admit, the ones with skills first. */
  get stockCars(): StockCar[] {
    return this.listing.cars.filter((car) => car.legal_in.includes(this.track.rules))
      .sort((a, b) => Number(b.has_chip) - Number(a.has_chip));
  }

  order(friends: boolean): Order {
    const { track: { name, lanes }, choice: { seats }, laps, strength } = this;
    return { track: name, laps, seats: Math.min(Number(seats), lanes || Infinity), friends, bot_strength: strength };
  }

  async car(): Promise<ChosenCar> {
    await this.checkOwn();
    const name = this.carName();
    const { own } = this;
    if (name === ownCar && own?.report.baked) return { entry: own.json, baked: fromBase64(own.report.baked) };
    return { entry: name, baked: await fetchBaked('cars', name) };
  }

  choose(change: Partial<Choice>): void {
    keep('choice', Object.assign(this.choice, change));
  }

  /** With an invitation, only the car is left to choose. */
  show(signal: AbortSignal, invitation?: Match): void {
    this.invitation = invitation;
    element('menu').classList.toggle('invited', invitation !== undefined);
    button('join').hidden = !invitation;
    button('race-bots').hidden = invitation !== undefined;
    setText(element('invited-to'), `A friend is waiting for you on ${invitation?.track ?? ''}. Pick a car, and join.`);
    signal.addEventListener('abort', () => { this.backdrop.abort(); });
    showScreen('menu');
    this.pick({});
  }

  private carName(): string {
    const names = [...this.stockCars.map(({ name }) => name), ...(this.own?.report.refusal === null ? [ownCar] : [])];
    return names.includes(this.choice.car) ? this.choice.car : names[0] ?? '';
  }

  private async checkOwn(): Promise<void> {
    const [json, { rules }] = [this.ownJson(), this.track];
    if (json === undefined || this.checked === rules + json) return;
    // The garage says what is wrong with one that cannot be read.
    const report = await checkCar(json, rules).catch(() => undefined);
    if (rules !== this.track.rules) return;
    this.own = report && { json, report };
    this.checked = report ? rules + json : '';
  }

  private pick(change: Partial<Choice>): void {
    this.choose(change);
    this.backdrop.abort();
    const { signal } = this.backdrop = new AbortController();
    this.showChoice();
    this.startBackdrop(signal).catch((error: unknown) => {
      if (!signal.aborted) showAlert(errorText(error));
    });
  }

  private async startBackdrop(signal: AbortSignal): Promise<void> {
    const { track, stockCars } = this;
    const { baked, entry } = await this.car();
    const others = stockCars.filter(({ name }) => name !== entry);
    const rivals = (track.lanes > 0 ? [...stockCars, ...stockCars] : others)
      .slice(0, Math.min(carsInBackdrop, track.lanes || Infinity) - 1);
    const cars = [baked, ...await Promise.all(rivals.map(({ name }) => fetchBaked('cars', name)))];
    if (signal.aborted) return;
    this.showChoice();
    await showBackdrop(track, cars, signal);
  }

  private showChoice(): void {
    const { track, own } = this;
    const card = (name: string, content: Node[]) =>
      option('car', name, 'card', content, () => { this.pick({ car: name }); });
    const cards = this.stockCars.map(({ name, weapon, has_chip: hasChip, figures }) =>
      card(name, carContent(name, weapon ?? (hasChip ? 'skills' : 'no skills'), figures)));
    if (own) {
      const { name, figures, refusal } = own.report;
      cards.push(card(ownCar, carContent(name, refusal === null ? 'yours' : 'not legal here', figures)));
      cards.at(-1)?.querySelector('input')?.toggleAttribute('disabled', refusal !== null);
    }
    // Cards that are replaced would lose the focus.
    const texts = (nodes: Iterable<Element>) => [...nodes].map(({ textContent }) => textContent).join();
    if (texts(cards) !== texts(element('cars').children)) element('cars').replaceChildren(...cards);
    markChosen(element('tracks'), track.name);
    markChosen(element('cars'), this.carName());
    markChosen(element('laps'), String(this.laps));
    markChosen(element('seats'), String(this.order(false).seats));
    markChosen(element('strength'), this.strength);
    for (const input of element('laps').querySelectorAll('input')) {
      input.disabled = !track.closed && input.value !== '1';
    }
    for (const input of element('seats').querySelectorAll('input')) {
      input.disabled = track.lanes > 0 && Number(input.value) > track.lanes;
    }
  }
}
