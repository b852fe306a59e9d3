import type { Result } from 'pitwall';

import { find, make, seatDisc, setText } from '../common/dom.js';
import { clockText } from '../common/words.js';
import { button, element, ordinal, showScreen } from './widgets.js';

export interface Row { result: Result; name: string; isOwn: boolean }

export interface ResultsPage {
  title: string;
  note: string;
  /** From the first rank down. */
  rows: Row[];
  again?: () => void;
  /** The viewer's address, or what saves the file. */
  replay?: string | (() => void);
  back: { label: string; go: () => void };
}

const statusWords = { finished: '', running: 'Out of time', disabled: 'Wrecked', quit: 'Left', out: 'Out' };

export function titleFor({ status, rank }: Result): string {
  if (status !== 'finished') return statusWords[status];
  return rank === 1 ? 'You won' : `You came ${ordinal(rank)}`;
}

function rowOf({ result, name, isOwn }: Row, bestS: number | null): HTMLElement {
  const { rank, seat, timeS, status, respawns } = result;
  const gapS = timeS !== null && bestS !== null ? timeS - bestS : 0;
  const mishaps = respawns > 0 ? `${respawns} ${respawns === 1 ? 'respawn' : 'respawns'}` : '';
  return make('li', isOwn ? 'own' : '', make('b', 'rank', rank > 0 ? String(rank) : '–'), seatDisc(seat),
    make('span', 'name', name, make('small', '', mishaps)),
    make('span', 'gap', gapS > 0 ? `+${gapS.toFixed(3)}` : ''),
    make('span', 'time', timeS === null ? statusWords[status] : clockText(timeS)));
}

export function showResults({ title, note, rows, again, replay, back }: ResultsPage): void {
  setText(element('results-title'), title);
  setText(element('results-note'), note);
  element('results-rows').replaceChildren(...rows.map((row) => rowOf(row, rows[0]?.result.timeS ?? null)));
  Object.assign(button('again'), { hidden: !again, onclick: again ?? null });
  Object.assign(find('open-replay', HTMLAnchorElement),
    typeof replay === 'string' ? { hidden: false, href: replay } : { hidden: true });
  Object.assign(button('save-replay'),
    typeof replay === 'function' ? { hidden: false, onclick: replay } : { hidden: true });
  Object.assign(button('results-back'), { textContent: back.label, onclick: back.go });
  showScreen('results');
  // A player who was still pressing Boost at the line must not press a button with it.
  element('results').inert = true;
  setTimeout(() => {
    element('results').inert = false;
    if (document.body.dataset.screen === 'results') showScreen('results');
  }, 600);
}
