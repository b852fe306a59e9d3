// Decides what the page shows: a dropped file, the replay or scene that it was served with, or a live match.
import { isPublicKey } from '../src/replay.js';
import { find } from '../shared/dom.js';
import { readLink } from './link.js';
import type { Link } from './link.js';
import { LiveSource } from './live_source.js';
import { ReplaySource } from './replay_source.js';
import { SceneSource } from './scene_source.js';
import { Show } from './show.js';
import type { Source } from './source.js';
import { errorText, rosterText } from '../shared/words.js';

/** What the page's server has to offer. */
interface Site {
  live?: boolean;
  /** The name of the file at `replay.pwr`. */
  replay?: string;
  /** Whether there is a `scene.json`. */
  scene?: boolean;
  /** These two are as in `ReplayOptions`. */
  keys?: string[];
  trustedKeys?: string[];
}

const largestFileBytes = 512 << 20;
const keyField = find('keys', HTMLTextAreaElement);
const verdictDialog = find('verdict', HTMLDialogElement);
const picker = find('picker', HTMLInputElement);
const ticketField = find('ticket', HTMLInputElement);

let current = new AbortController();
let show: Show | undefined;
let file: File | undefined;
let trust: Pick<Site, 'keys' | 'trustedKeys'> = {};

function welcome(message: string, isFault = false): void {
  document.body.dataset.view = 'welcome';
  const notice = find('notice', HTMLElement);
  notice.textContent = message;
  notice.classList.toggle('fault', isFault);
}

/** Ends whatever is shown, and shows what `open` gives. */
async function present(what: string, link: Link, open: (signal: AbortSignal) => Promise<Source>): Promise<void> {
  current.abort();
  const { signal } = current = new AbortController();
  show = undefined;
  welcome(`Opening ${what}…`);
  try {
    const source = await open(signal);
    if (signal.aborted) {
      source.close();
      return;
    }
    document.body.dataset.view = source.scene ? 'scene' : source.live ? 'live' : 'replay';
    show = new Show(source, signal);
    if (link.match === undefined || link.match === source.race.matchId) show.goTo(link);
  } catch (error) {
    if (!signal.aborted) welcome(`Cannot show ${what}: ${errorText(error)}`, true);
  }
}

function openFile(chosen: File, link = readLink(location.hash)): Promise<void> {
  file = chosen;
  return present(chosen.name, link, async () => {
    if (chosen.size > largestFileBytes) throw new Error(`it is over ${largestFileBytes >> 20} MB`);
    return ReplaySource.open(new Uint8Array(await chosen.arrayBuffer()), trust);
  });
}

/** Verifies the file again with the keys in the dialog, and comes back to the same frame. */
function checkSigner(): void {
  const keys = keyField.value.split('\n').filter((line) => !/^\s*($|#|-----)/.test(line));
  keyField.setCustomValidity(keys.every(isPublicKey) ? '' : 'Give each key as PEM or as 64 hexadecimal digits.');
  if (!keyField.reportValidity() || !file || !show) return;
  trust = { ...trust, keys };
  verdictDialog.close();
  void openFile(file, readLink(show.link()));
}

function watch(link: Link): Promise<void> {
  return present('the match', link, (signal) => LiveSource.open(
    { ticket: link.watch, match: link.match }, signal, (roster) => { welcome(rosterText(roster)); }));
}

async function followLink(site: Site): Promise<void> {
  const link = readLink(location.hash);
  if (link.watch !== undefined) {
    await watch(link);
  } else if (show && (link.match ?? show.source.race.matchId) === show.source.race.matchId) {
    show.goTo(link);
  } else if (site.scene) {
    await present('the scene', link, () => SceneSource.open());
  } else if (site.replay !== undefined) {
    await openFile(new File([await (await fetch('replay.pwr')).blob()], site.replay));
  } else if (link.frame !== undefined) {
    current.abort();
    show = undefined;
    const ofMatch = link.match ? ` of match ${link.match}` : '';
    welcome(`This link is to frame ${link.frame}${ofMatch}. Open its replay to go there.`);
  }
}

function listen(site: Site): void {
  addEventListener('hashchange', () => { void followLink(site); });
  addEventListener('dragover', (drag) => { drag.preventDefault(); });
  addEventListener('drop', (drop) => {
    drop.preventDefault();
    const dropped = drop.dataTransfer?.files[0];
    if (dropped) void openFile(dropped);
  });
  picker.onchange = () => {
    if (picker.files?.[0]) void openFile(picker.files[0]);
    picker.value = '';
  };
  for (const id of ['choose', 'open']) find(id, HTMLElement).onclick = () => { picker.click(); };
  find('watch', HTMLFormElement).onsubmit = (submit) => {
    submit.preventDefault();
    void watch({ watch: ticketField.value.trim() });
  };
  find('badge', HTMLElement).onclick = () => { verdictDialog.showModal(); };
  find('check', HTMLElement).onclick = checkSigner;
}

async function readSite(): Promise<Site> {
  const response = await fetch('site.json');
  return response.ok ? await response.json() as Site : {};
}

const site = await readSite();
trust = { keys: site.keys, trustedKeys: site.trustedKeys };
keyField.value = site.keys?.join('\n') ?? '';
find('watch', HTMLElement).hidden = !site.live;
listen(site);
await followLink(site);
