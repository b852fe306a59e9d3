import { LocalRace } from 'pitwall';

import { find, make, setText } from '../../common/dom.js';
import { errorText } from '../../common/words.js';
import { excessText, isPast, limitText, scales, valueText } from '../figures.js';
import { checkCar, fetchBaked } from '../lobby.js';
import type { CarReport, Figures, Listing, Track } from '../lobby.js';
import { download, fromBase64, keep, readCarFile, recall } from '../storage.js';
import { button, element, markChosen, option, setLevel, showAlert, showScreen } from '../widgets.js';
import { newDesign, readDesign, writeDesign } from './design.js';
import type { Design } from './design.js';
import { shelvesOf } from './dials.js';
import { Shelves } from './shelves.js';
import { Turntable } from './turntable.js';

/** The server bakes ten cars a second, for everyone. */
const checkEveryMs = 150;
const alwaysShown = ['top_speed_mps', 'drive_impulse_ns', 'mass'];

function figureRows(figures: Figures): HTMLElement[] {
  return Object.entries(scales).flatMap(([key, scale]) => {
    const figure = figures[key];
    if (!figure || (!alwaysShown.includes(key) && limitText(figure, scale) === '')) return [];
    const { value } = figure;
    const row = make('li', isPast(figure) ? 'past' : '', make('span', '', scale.label),
      make('b', '', valueText(value, scale)), make('i', 'bar'), make('small', '', limitText(figure, scale)));
    setLevel(row, value / (figure.max ?? scale.full));
    return [row];
  });
}

export class Garage {
  /** The car's file. Undefined until the player has been here. */
  json = recall('car') as string | undefined;
  private readonly shelves: Shelves;
  private readonly nameField = find('car-name', HTMLInputElement);
  private report?: CarReport;
  private visit?: { track: Track; turntable?: Turntable };
  private checksWanted = 0;

  constructor(private listing: Listing, onTrack: (track: Track) => void) {
    this.shelves = new Shelves(shelvesOf(listing.catalogue), (edit) => { this.change(edit); });
    this.nameField.oninput = () => { this.change((design) => { design.name = this.nameField.value || 'my car'; }); };
    element('courses').replaceChildren(...listing.tracks.map((track) =>
      option('course', track.name, '', [track.name, make('small', '', track.rules)], () => {
        onTrack(track);
        if (this.visit) this.visit.track = track;
        void this.check();
      })));
    const picker = find('car-picker', HTMLInputElement);
    button('load-car').onclick = () => { picker.click(); };
    picker.onchange = () => {
      const file = picker.files?.[0];
      if (file) this.load(file).catch((error: unknown) => { showAlert(errorText(error)); });
      picker.value = '';
    };
    button('save-car').onclick = () => {
      download(`${(this.report?.name ?? 'car').replace(/[^\p{L}\p{N}]+/gu, '-')}.car.json`, this.json ?? '');
    };
    button('new-car').onclick = () => { this.replace(this.starter()); };
  }

  /** `isFixed` is for one who is invited to that track. */
  show(track: Track, isFixed: boolean, signal: AbortSignal): void {
    for (const course of element('courses').querySelectorAll('input')) course.disabled = isFixed;
    showScreen('garage');
    this.visit = { track, turntable: Turntable.open(element('turntable'), signal) };
    signal.addEventListener('abort', () => { this.visit = undefined; });
    markChosen(element('courses'), track.name);
    this.replace(this.json ?? this.starter());
  }

  private starter(): string {
    return writeDesign(newDesign(this.visit?.track.lanes === 0));
  }

  /** A file that is no car leaves the garage as it was. */
  private async load(file: File): Promise<void> {
    const json = await readCarFile(file);
    await checkCar(json, 'open').catch((error: unknown) => {
      throw new Error(`${file.name}: ${errorText(error).replace(/^car: /, '')}`);
    });
    showAlert('');
    this.replace(json);
  }

  private change(edit: (design: Design) => void): void {
    const design = readDesign(this.json ?? '');
    if (!design) return;
    edit(design);
    this.replace(writeDesign(design));
  }

  private replace(json: string): void {
    keep('car', this.json = json);
    const design = readDesign(json);
    this.shelves.show(design);
    this.nameField.disabled = !design;
    void this.check();
  }

  /** One request at a time, and always one for the latest design. */
  private async check(): Promise<void> {
    if (this.checksWanted++ > 0) return;
    element('garage').ariaBusy = 'true';
    for (let done = 0; this.visit && done < this.checksWanted;) {
      done = this.checksWanted;
      const pause = new Promise((resolve) => setTimeout(resolve, checkEveryMs));
      await this.bake(this.visit.track.rules, this.json ?? '');
      await pause;
    }
    this.checksWanted = 0;
    element('garage').ariaBusy = 'false';
  }

  private async bake(rules: string, json: string): Promise<void> {
    try {
      const { name, figures, refusal, warnings, baked } = this.report = await checkCar(json, rules);
      if (document.activeElement !== this.nameField) this.nameField.value = name;
      element('figures').replaceChildren(...figureRows(figures));
      this.showVerdict(refusal === null, refusal === null ? `Legal in ${rules}` : `Not legal in ${rules}`,
        refusal === null ? warnings.join('\n') : excessText(figures) || refusal);
      if (baked && this.visit?.turntable) await this.showCar(fromBase64(baked));
    } catch (error) {
      this.showVerdict(false, 'Cannot be checked', errorText(error));
    }
  }

  private showVerdict(isLegal: boolean, verdict: string, reason: string): void {
    element('verdict').className = isLegal ? 'legal' : 'illegal';
    setText(element('verdict'), verdict);
    setText(element('verdict-reason'), reason);
    button('test-car').disabled = button('race-car').disabled = !isLegal;
  }

  /** A race gives the car's pieces. Under rules with no class, one that is not legal is seen too. */
  private async showCar(car: Uint8Array): Promise<void> {
    const [smallest] = this.listing.tracks.filter(({ lanes }) => lanes === 0).sort((a, b) => a.length - b.length);
    if (!smallest) return;
    const [track, rules] = await Promise.all([fetchBaked('tracks', smallest.name), fetchBaked('rules', 'open')]);
    const race = await LocalRace.create({ track, rules, cars: [car] }).catch(() => undefined);
    if (race) this.visit?.turntable?.show(race);
  }
}
