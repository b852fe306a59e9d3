// Decides what the page shows: a dropped file, the replay or scene that it was served with, or a live match.
import type { ClientStatus } from 'pitwall';
import { find } from '../common/dom.js';
import { seatName } from '../common/words.js';
import { download, Fault, faultText, parseJson } from './faults.js';
import { readKeys } from './keys.js';
import { raceName, readLink, writeLink } from './link.js';
import type { Link } from './link.js';
import { LiveSource } from './live_source.js';
import { ReplaySource } from './replay_source.js';
import { SceneSource } from './scene_source.js';
import { Show } from './show.js';
import { Source } from './source.js';
import { welcome } from './welcome.js';

/** What the page's server has to offer. */
interface Site {
  live?: boolean;
  /** The address of the page on which to race. */
  play?: string;
  /** The name of the file at `replay.pwr`. */
  replay?: string;
  /** Whether there is a `scene.json`. */
  scene?: boolean;
  /** These two are as in `ReplayOptions`. */
  keys?: string[];
  trustedKeys?: string[];
}

/** What the tab's history keeps of a live match for a reload. The address bar does not show it. */
interface Watched {
  ticket?: string;
  names?: string[];
}

const largestFileBytes = 512 << 20;
const keyField = find('keys', HTMLTextAreaElement);
const verdictDialog = find('verdict', HTMLDialogElement);
const picker = find('picker', HTMLInputElement);
const ticketField = find('ticket', HTMLInputElement);

let current = new AbortController();
let show: Show | undefined;
/** The replay that is shown, for verifying it again. */
let file: File | undefined;
let site: Site | undefined;
/** Whether the address is a link to a race that the user has yet to open. */
let isAwaiting = false;

function setAddress(link: Link, state: Watched | null = null): void {
  history.replaceState(state, '', location.pathname + location.search + writeLink(link).replace(/^#$/, ''));
}

function endShow(): AbortSignal {
  current.abort();
  show = undefined;
  return (current = new AbortController()).signal;
}

function fail(what: string, error: unknown, retry?: () => Promise<void>): void {
  endShow();
  welcome(`Cannot show ${what}.\n${faultText(error)}`,
    { isFault: true, offer: retry && ['Try again', () => { void retry(); }] });
}

/** Ends whatever is shown, and shows what `open` gives, unless the link is to another race. */
async function present(
  what: string, link: Link, open: (signal: AbortSignal) => Promise<Source | undefined>, canRetry = true,
): Promise<void> {
  const focused = document.activeElement;
  const signal = endShow();
  welcome(`Opening ${what}…`);
  try {
    const source = await open(signal);
    if (!source) return;
    if (signal.aborted) {
      source.close();
    } else if (source.fits(link)) {
      isAwaiting = false;
      document.body.dataset.view = source.scene ? 'scene' : source.live ? 'live' : 'replay';
      show = new Show(source, signal, (error) => { fail(what, error); }, link.replay);
      show.goTo(link);
      show.focus(focused);
    } else {
      source.close();
      refuseOther(what, link, source, () => { void present(what, {}, open, canRetry); });
    }
  } catch (error) {
    if (!signal.aborted) fail(what, error, canRetry ? () => present(what, link, open) : undefined);
  }
}

function refuseOther(what: string, link: Link, source: Source, showAnyway: () => void): void {
  isAwaiting = true;
  const held = source.live ? 'its ticket is for' : `${what} is`;
  welcome(`This link is to another race: ${raceName(link)}.\nBut ${held} ${raceName(source.address())}.`, {
    isFault: true,
    offer: [`Show ${what} anyway`, () => {
      setAddress({});
      showAnyway();
    }],
  });
}

async function verify(chosen: File, trustedKeys = site?.trustedKeys): Promise<Source> {
  if (chosen.size > largestFileBytes) throw new Fault(`A page takes at most ${largestFileBytes >> 20} MiB.`);
  const bytes = await chosen.arrayBuffer().catch(() => {
    throw new Fault('It cannot be read. It may be a folder, or have changed since you chose it.');
  });
  file = chosen;
  return ReplaySource.open(chosen.name, new Uint8Array(bytes), { keys: site?.keys, trustedKeys });
}

/** Unless a link waits for a file, the address is of the race that this one replaces. */
function openChosen(chosen: File): void {
  const link = isAwaiting ? { ...readLink(location.hash), watch: undefined, replay: undefined } : {};
  setAddress(link);
  void present(chosen.name, link, () => verify(chosen), false);
}

function openServed(path: string, name: string, link: Link): Promise<void> {
  return present(name, link, async () => verify(new File([await download(path, 'the replay')], name)));
}

/** The server that ran the match vouches for it with its key, which counts for no other file. */
function openFromLobby(id: string, link: Link): Promise<void> {
  return present(`${id}.pwr`, link, async () => {
    const replay = await download(`lobby/matches/${encodeURIComponent(id)}/replay`, 'the replay');
    const lobby = parseJson(await download('lobby', 'its key'), 'its key') as { public_key: string };
    return verify(new File([replay], `${id}.pwr`), [lobby.public_key]);
  });
}

/** Verifies the file again with the keys in the dialog, and comes back to the same frame. */
function checkSigner(): void {
  const [checked, link] = [file, show?.link()];
  if (!checked || !link) return;
  try {
    site = { ...site, keys: readKeys(keyField.value) };
  } catch (error) {
    find('key-fault', HTMLElement).textContent = faultText(error);
    keyField.focus();
    return;
  }
  verdictDialog.close();
  void present(checked.name, link, () => verify(checked), false);
}

function showEnd({ aborted, problem, results }: ClientStatus, { frame }: Link, names: string[] = []): void {
  isAwaiting = true;
  const advice = frame === undefined ? 'Open its replay to see it.' : `Open its replay to go to frame ${frame}.`;
  welcome(`${aborted ? `The match was aborted: ${problem}.` : 'The match is over.'} ${advice}`,
    { results: { rows: results, names } });
}

/** The address bar does not keep the ticket, since a screen may be seen by others. */
function watch(link: Link, kept: Watched = {}): Promise<void> {
  const ticket = link.watch || kept.ticket;
  let { match } = link;
  return present('the match', link, async (signal) => {
    setAddress({ ...link, match, watch: '' }, { ...kept, ticket });
    const source = await LiveSource.open({ match, watch: ticket }, signal, (words) => {
      if (!signal.aborted) welcome(words);
    });
    if (!(source instanceof Source)) {
      if (!signal.aborted) showEnd(source, link, kept.names);
      return undefined;
    }
    const { race } = source;
    match = race.matchId;
    const names = race.seats.map((_, seat) => seatName(race, seat));
    if (!signal.aborted) setAddress({ ...link, match, watch: '' }, { ticket: source.address().watch, names });
    return source;
  });
}

async function followLink(): Promise<void> {
  const link = readLink(location.hash);
  if (link.watch !== undefined) {
    await watch(link, history.state as Watched | null ?? {});
  } else if (show?.source.fits(link) && !(show.source.live && (link.frame ?? link.replay) !== undefined)) {
    show.goTo(link);
  } else if (link.replay !== undefined) {
    await openFromLobby(link.replay, link);
  } else if (site?.scene) {
    await present('the scene', link, () => SceneSource.open());
  } else if (site?.replay !== undefined) {
    await openServed('replay.pwr', site.replay, link);
  } else if (link.frame !== undefined || link.match !== undefined || link.file !== undefined) {
    endShow();
    isAwaiting = true;
    const parts = [link.frame !== undefined && `frame ${link.frame}`, (link.match ?? link.file) && raceName(link)];
    welcome(`This link is to ${parts.filter(Boolean).join(' of ')}. Open its replay to go there.`);
  } else {
    welcome('');
  }
}

function listen(): void {
  addEventListener('hashchange', () => { void followLink(); });
  addEventListener('dragover', (drag) => { drag.preventDefault(); });
  addEventListener('drop', (drop) => {
    const dropped = drop.dataTransfer?.files[0];
    // Text may be dropped in a field.
    if (dropped || !(drop.target instanceof Element && drop.target.matches('input, textarea'))) drop.preventDefault();
    if (dropped) openChosen(dropped);
  });
  picker.onchange = () => {
    if (picker.files?.[0]) openChosen(picker.files[0]);
    picker.value = '';
  };
  for (const id of ['choose', 'open']) find(id, HTMLElement).onclick = () => { picker.click(); };
  find('watch', HTMLFormElement).onsubmit = (submit) => {
    submit.preventDefault();
    void watch({ watch: ticketField.value.trim() });
  };
  const forgetFault = () => { find('key-fault', HTMLElement).textContent = ''; };
  keyField.oninput = forgetFault;
  find('badge', HTMLElement).onclick = () => {
    forgetFault();
    verdictDialog.showModal();
  };
  find('check', HTMLElement).onclick = checkSigner;
}

async function start(): Promise<void> {
  const what = 'its list of what there is to see';
  try {
    site = parseJson(await download('site.json', what), what) as Site;
  } catch (error) {
    fail('anything but your own files', error, start);
    return;
  }
  keyField.value = site.keys?.join('\n') ?? '';
  find('watch', HTMLElement).hidden = !site.live;
  Object.assign(find('race', HTMLAnchorElement), { hidden: !site.play, href: site.play ?? '' });
  await followLink();
}

listen();
await start();
