import { framesPerSecond } from 'pitwall';
import { find } from '../common/dom.js';
import type { Follow } from '../common/race.js';
import { writeLink } from './link.js';
import type { Link } from './link.js';
import { speeds } from './playback.js';
import type { Playback } from './playback.js';
import type { Source } from './source.js';

/** What the buttons and the keyboard act on. */
export interface Controlled {
  readonly source: Source;
  readonly playback: Playback;
  follow: Follow;
  forces: boolean;
  followSeat(seat: number): void;
  /** Goes to the next mark, or with -1 to the one before. */
  goToMark(direction: 1 | -1): void;
  link(): Link;
  /** Shows these words over the picture for a moment. */
  say(words: string): void;
}

function changeSpeed({ playback }: Controlled, steps: number): void {
  playback.setSpeed(speeds[speeds.indexOf(playback.speed) + steps] ?? playback.speed);
}

async function copyLink(show: Controlled): Promise<void> {
  if (!show.source.live) show.playback.pause();
  const link = show.link();
  const address = new URL(writeLink(link), location.href);
  const warning = link.watch ? ' It holds the spectator ticket, so anyone who has it can watch.' : '';
  if (!link.watch) history.replaceState(history.state, '', address);
  try {
    await navigator.clipboard.writeText(address.href);
    show.say(`The link is copied.${warning}`);
  } catch {
    // A page on plain HTTP may not use the clipboard.
    history.replaceState(history.state, '', address);
    show.say(`The link is in the address bar.${warning}`);
  }
}

type Command = (show: Controlled, far: boolean) => void;

/** By the id of a button, and the keys that do the same, in lower case. Shift makes a step a second long. */
const commands: [id: string | null, keys: string[], run: Command][] = [
  ['play', [' ', 'k'], ({ playback }) => { playback.toggle(); }],
  ['back', ['arrowleft'], ({ playback }, far) => { playback.step(far ? -framesPerSecond : -1); }],
  ['forward', ['arrowright'], ({ playback }, far) => { playback.step(far ? framesPerSecond : 1); }],
  ['previous', ['p', 'pageup'], (show) => { show.goToMark(-1); }],
  ['next', ['n', 'pagedown'], (show) => { show.goToMark(1); }],
  ['rewind', ['home'], ({ playback }) => { playback.seek(0); }],
  [null, ['end'], ({ playback }) => { playback.seek(Infinity); }],
  [null, ['[', '{', '-', '_'], (show) => { changeSpeed(show, -1); }],
  [null, [']', '}', '+', '='], (show) => { changeSpeed(show, 1); }],
  ['live', ['g'], ({ playback, source }) => { if (source.live) playback.goLive(); }],
  ['leader', ['l'], (show) => { show.follow = 'leader'; }],
  ['overview', ['t'], (show) => { show.follow = 'track'; }],
  ['forces', ['f'], (show) => { show.forces = !show.forces; }],
  ['link', ['c'], (show) => { void copyLink(show); }],
];

/** `pointed` is what the pointer last pressed. The space bar presses only what the keyboard has moved to. */
function commandFor(event: KeyboardEvent, pointed: Element | null): Command | undefined {
  const { target, ctrlKey, metaKey, altKey } = event;
  const key = event.key.toLowerCase();
  // Some keyboards type a bracket with AltGr, which Windows reports as Ctrl and Alt.
  const isChord = (ctrlKey || metaKey || altKey) && !event.getModifierState('AltGraph');
  const isList = target instanceof HTMLSelectElement;
  const isOwnKey = target !== pointed &&
    (key === ' ' ? isList || target instanceof HTMLButtonElement : isList && key.length > 1);
  if (isChord || isOwnKey || document.querySelector('dialog[open]')) return undefined;
  if (/^\d$/.test(key)) return (show) => { show.followSeat(Number(key)); };
  return commands.find(([, keys]) => keys.includes(key))?.[2];
}

/** Points the buttons and the keyboard at this show, until the signal. */
export function bindControls(show: Controlled, signal: AbortSignal): void {
  for (const [id, , run] of commands) {
    if (id === null) continue;
    find(id, HTMLButtonElement).addEventListener('click', (click) => { run(show, click.shiftKey); }, { signal });
  }
  const speed = find('speed', HTMLSelectElement);
  speed.replaceChildren(...speeds.map((value) => new Option(`${value}×`, String(value))));
  delete speed.dataset.shown;
  speed.addEventListener('change', () => { show.playback.setSpeed(Number(speed.value)); }, { signal });

  let pointed: Element | null = null;
  addEventListener('pointerdown', ({ target }) => {
    pointed = target instanceof Element ? target.closest('button, select') : null;
  }, { signal });
  addEventListener('keydown', (event) => {
    if (event.key === 'Tab') pointed = null;
    const run = commandFor(event, pointed);
    if (!run) return;
    event.preventDefault();
    run(show, event.shiftKey);
  }, { signal });
  // Firefox presses a button when the space bar comes up.
  addEventListener('keyup', (event) => { if (commandFor(event, pointed)) event.preventDefault(); }, { signal });
}

/** Call it before something is hidden or removed, so that the keyboard keeps a place on the page. */
export function rescueFocus(leaving: Element): void {
  if (leaving.contains(document.activeElement)) find('timeline', HTMLElement).focus();
}

export function showControls({ playback, follow, forces, source }: Controlled): void {
  const pressed = {
    play: playback.playing, live: playback.atLiveEdge, leader: follow === 'leader',
    overview: follow === 'track', forces,
  };
  for (const [id, is] of Object.entries(pressed)) find(id, HTMLElement).setAttribute('aria-pressed', String(is));
  const [live, isLive] = [find('live', HTMLElement), source.live && source.growing];
  if (!isLive) rescueFocus(live);
  live.hidden = !isLive;
  find('pause-key', HTMLElement).hidden = source.pauses.length === 0;
  find('force-key', HTMLElement).hidden = !forces;
  const speed = find('speed', HTMLSelectElement);
  // Only on a change, or an open list would jump back under the pointer.
  if (speed.dataset.shown !== String(playback.speed)) speed.value = speed.dataset.shown = String(playback.speed);
}
