import { framesPerSecond } from 'pitwall';
import { find } from '../shared/dom.js';
import type { Follow } from '../shared/race.js';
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
  link(): string;
}

function changeSpeed({ playback }: Controlled, steps: number): void {
  playback.setSpeed(speeds[speeds.indexOf(playback.speed) + steps] ?? playback.speed);
}

async function copyLink(show: Controlled): Promise<void> {
  const button = find('link', HTMLButtonElement);
  show.playback.pause();
  history.replaceState(null, '', show.link());
  try {
    await navigator.clipboard.writeText(location.href);
    button.textContent = 'Copied';
  } catch {
    // A page on plain HTTP may not use the clipboard.
    button.textContent = 'In the address bar';
  }
  setTimeout(() => { button.textContent = 'Link'; }, 1500);
}

type Command = (show: Controlled, far: boolean) => void;

/** By the id of a button, and the keys that do the same. Shift makes a step a second long. */
const commands: [id: string | null, keys: string[], run: Command][] = [
  ['play', [' ', 'k'], ({ playback }) => { playback.toggle(); }],
  ['back', ['ArrowLeft'], ({ playback }, far) => { playback.step(far ? -framesPerSecond : -1); }],
  ['forward', ['ArrowRight'], ({ playback }, far) => { playback.step(far ? framesPerSecond : 1); }],
  ['rewind', ['Home'], ({ playback }) => { playback.seek(0); }],
  [null, ['End'], ({ playback }) => { playback.seek(Infinity); }],
  [null, ['[', '-'], (show) => { changeSpeed(show, -1); }],
  [null, [']', '+'], (show) => { changeSpeed(show, 1); }],
  ['live', [], ({ playback }) => { playback.goLive(); }],
  ['leader', ['l'], (show) => { show.follow = 'leader'; }],
  ['overview', ['t'], (show) => { show.follow = 'track'; }],
  ['forces', ['f'], (show) => { show.forces = !show.forces; }],
  ['link', ['c'], (show) => { void copyLink(show); }],
];

function pressKey(show: Controlled, event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLSelectElement || document.querySelector('dialog[open]');
  // The space bar presses a button that the keyboard has moved to.
  const isOnButton = event.key === ' ' && document.querySelector('button:focus');
  if (isTyping || isOnButton || event.ctrlKey || event.metaKey || event.altKey) return;
  const run = commands.find(([, keys]) => keys.includes(event.key))?.[2];
  if (run) run(show, event.shiftKey);
  else if (/^\d$/.test(event.key)) show.followSeat(Number(event.key));
  else return;
  event.preventDefault();
}

/** Points the buttons and the keyboard at this show, until the signal. */
export function bindControls(show: Controlled, signal: AbortSignal): void {
  for (const [id, , run] of commands) {
    if (id === null) continue;
    find(id, HTMLButtonElement).addEventListener('click', (click) => { run(show, click.shiftKey); }, { signal });
  }
  const speed = find('speed', HTMLSelectElement);
  speed.replaceChildren(...speeds.map((value) => new Option(`${value}×`, String(value))));
  speed.addEventListener('change', () => {
    show.playback.setSpeed(Number(speed.value));
    speed.blur();
  }, { signal });
  addEventListener('keydown', (event) => { pressKey(show, event); }, { signal });
  addEventListener('pointerup', () => { document.querySelector<HTMLElement>('button:focus')?.blur(); }, { signal });
}

export function showControls({ playback, follow, forces, source }: Controlled): void {
  const pressed = {
    play: playback.playing, live: playback.atLiveEdge, leader: follow === 'leader',
    overview: follow === 'track', forces,
  };
  for (const [id, is] of Object.entries(pressed)) find(id, HTMLElement).ariaPressed = String(is);
  find('live', HTMLElement).hidden = !(source.live && source.growing);
  find('force-key', HTMLElement).hidden = !forces;
  const speed = find('speed', HTMLSelectElement);
  if (document.activeElement !== speed) speed.value = String(playback.speed);
}
