// Leads from one screen to the next.
import { find } from '../common/dom.js';
import { errorText } from '../common/words.js';
import { workMenusByGamepad } from './gamepad.js';
import { Garage } from './garage/garage.js';
import { createMatch, fetchBaked, fetchCourse, fetchListing, fetchMatch, rematch } from './lobby.js';
import type { Listing, Match } from './lobby.js';
import { interruptedEntry, playMatch } from './match.js';
import type { Entry } from './match.js';
import { Menu, ownCar } from './menu.js';
import { Practice } from './race/practice.js';
import { RaceScreen } from './race/race_screen.js';
import { showResults, titleFor } from './results.js';
import { download, readCarFile } from './storage.js';
import { button, element, showAlert, showScreen } from './widgets.js';

type Step = (signal: AbortSignal) => void | Promise<void>;

let current = new AbortController();
/** Where the player lands after a failure. */
let home: Step = () => undefined;

/** Ends whatever is on the screen, and takes that step. */
function go(step: Step, message = ''): void {
  current.abort();
  const { signal } = current = new AbortController();
  element('picture').replaceChildren();
  document.body.ariaBusy = 'true';
  showAlert(message);
  Promise.resolve().then(() => step(signal)).catch((error: unknown) => {
    if (signal.aborted) return;
    if (step === home) showAlert(errorText(error));
    else go(home, errorText(error));
  });
}

const goTo = (step: Step) => () => { go(step); };
const admissionTo = ({ id, ticket, start_key: startKey }: Match): Entry => ({ id, ticket, startKey });

/** Gives a field of the address once, so that a ticket stays out of the history. */
function takeFromLink(name: string): string | null {
  const value = new URLSearchParams(location.hash.slice(1)).get(name);
  if (value !== null) history.replaceState(null, '', location.pathname);
  return value;
}

/** Everything that needs an open lobby. */
class OpenLobby {
  private readonly menu: Menu;
  private readonly garage: Garage;
  private invitation?: Match;

  constructor(listing: Listing) {
    this.menu = new Menu(listing, () => this.garage.json);
    this.garage = new Garage(listing, ({ name }) => { this.menu.choose({ track: name }); });
    const withOwnCar = (step: Step) => () => {
      this.menu.choose({ car: ownCar });
      go(step);
    };
    button('race-bots').onclick = goTo(this.race(false));
    button('race-friends').onclick = goTo(this.race(true));
    button('practice').onclick = goTo(this.practise('Back', this.showMenu));
    button('open-garage').onclick = goTo(this.showGarage);
    button('join').onclick = goTo(this.accept);
    button('garage-back').onclick = withOwnCar(this.showMenu);
    button('test-car').onclick = withOwnCar(this.practise('Garage', this.showGarage));
    button('race-car').onclick = withOwnCar((signal) => (this.invitation ? this.accept : this.race(false))(signal));
  }

  readonly showMenu: Step = (signal) => { this.menu.show(signal, this.invitation); };

  invite(id: string): Step {
    return async (signal) => {
      const match = await fetchMatch(id).catch(() => undefined);
      if (match?.state !== 'lobby') throw new Error('That race has started, or is over. Ask for a new link.');
      this.invitation = match;
      await this.showMenu(signal);
    };
  }

  /** A rematch is the same match for all who were in this one. */
  play(entry: Entry): Step {
    const { id, friends = false } = entry;
    const again = id === undefined ? undefined : goTo(async (signal) => {
      // The server remembers only so many matches.
      const next = await rematch(id).catch(() => undefined);
      await (next ? this.play({ ...entry, ...admissionTo(next) }) : this.race(friends))(signal);
    });
    return (signal) => (signal.aborted ? undefined : playMatch(entry, { back: goTo(this.showMenu), again }, signal));
  }

  private readonly showGarage: Step = (signal) => {
    this.garage.show(this.menu.track, this.invitation !== undefined, signal);
  };

  private readonly accept: Step = async (signal) => {
    const match = this.invitation;
    const entry = match && await this.entry(match, true);
    this.invitation = undefined;
    if (entry) await this.play(entry)(signal);
  };

  private async entry(match: Match, friends: boolean): Promise<Entry> {
    const [car, { track, rules }] = await Promise.all([this.menu.car(), fetchCourse(this.menu.track)]);
    return { ...admissionTo(match), friends, car: car.entry, content: [track, rules, car.baked] };
  }

  private race(friends: boolean): Step {
    return async (signal) => {
      await this.play(await this.entry(await createMatch(this.menu.order(friends)), friends))(signal);
    };
  }

  private practise(backLabel: string, back: Step): Step {
    return async (signal) => {
      const { track, laps, strength, stockCars: [stock] } = this.menu;
      const { baked } = await this.menu.car();
      const bot = { car: stock ? await fetchBaked('cars', stock.name) : baked, driver: strength };
      const practice = await Practice.start({ ...await fetchCourse(track), laps }, baked, bot);
      if (signal.aborted) return;
      const screen = new RaceScreen(practice, () => 'You', goTo(back), signal);
      await practice.ended;
      screen.stop();
      const { own, ghost, isRecord } = practice.settle();
      const rows = [
        { result: { ...ghost, seat: 1, rank: isRecord ? 2 : 1 }, name: practice.ghostName, isOwn: false },
        { result: { ...own, rank: isRecord || own.timeS === ghost.timeS ? 1 : 2 }, name: 'You', isOwn: true },
      ];
      const beaten = own.timeS === ghost.timeS ? 'A dead heat' : 'The ghost won';
      showResults({
        title: isRecord ? 'New best' : own.timeS === null ? titleFor(own) : beaten,
        note: isRecord ? 'This run is your ghost from now on.' : `Practice on ${track.name}`,
        rows: isRecord ? rows.reverse() : rows,
        again: goTo(this.practise(backLabel, back)),
        replay: () => { download(`${track.name}.pwr`, practice.race.replay()); },
        back: { label: backLabel, go: goTo(back) },
      });
    };
  }
}

const playTicket = (entry: Entry): Step => (signal) => playMatch(entry, { back: goTo(home) }, signal);

function askForTicket(): void {
  find('ticket-form', HTMLFormElement).onsubmit = (submit) => {
    submit.preventDefault();
    const ticket = find('ticket-field', HTMLInputElement).value.trim();
    const file = find('ticket-car', HTMLInputElement).files?.[0];
    go(async (signal) => playTicket({ ticket, car: file && await readCarFile(file) })(signal));
  };
  showScreen('ticket');
}

/** The HUD names the controls of whichever was used last. */
function watchDevice(): void {
  const { dataset } = document.body;
  dataset.device = matchMedia('(pointer: coarse)').matches ? 'touch' : 'keys';
  addEventListener('keydown', () => { dataset.device = 'keys'; });
  addEventListener('pointerdown', ({ pointerType }) => {
    dataset.device = pointerType === 'touch' ? 'touch' : 'keys';
  });
}

watchDevice();
workMenusByGamepad();
button('dismiss').onclick = () => { showAlert(''); };
// A ticket still works where the lobby cannot be asked.
let problem = '';
const listing = await fetchListing().catch((error: unknown) => { problem = errorText(error); });
const lobby = listing?.open ? new OpenLobby(listing) : undefined;
home = lobby?.showMenu ?? askForTicket;

function linkedStep(): Step | undefined {
  const [ticket, id] = [takeFromLink('ticket'), takeFromLink('join')];
  return ticket ? playTicket({ ticket }) : id ? lobby?.invite(id) : undefined;
}

addEventListener('hashchange', () => {
  const step = linkedStep();
  if (step) go(step);
});
const interrupted = interruptedEntry();
go(linkedStep() ?? (interrupted ? lobby?.play(interrupted) ?? playTicket(interrupted) : home), problem);
