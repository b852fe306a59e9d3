// The page while it shows no race.
import type { Result } from 'pitwall';
import { find, make, seatDisc, setText } from '../common/dom.js';
import { resultText } from './panels/standings.js';

export interface Notice {
  isFault?: boolean;
  /** A button under the words. */
  offer?: [label: string, take: () => void];
  /** Of a match that is over, with the names of its seats if they are known. */
  results?: { rows: Result[]; names: string[] };
}

export function welcome(message: string, { isFault = false, offer, results }: Notice = {}): void {
  // What it says is of the race that has gone.
  find('verdict', HTMLDialogElement).close();
  document.body.dataset.view = 'welcome';
  document.title = 'Pitwall';
  const notice = find('notice', HTMLElement);
  setText(notice, message);
  notice.classList.toggle('fault', isFault);
  find('results', HTMLElement).replaceChildren(...results?.rows.map((row) => make('li', 'row',
    make('span', 'rank', row.rank === 0 ? '–' : String(row.rank)), seatDisc(row.seat),
    make('span', 'name who', results.names[row.seat] ?? `Seat ${row.seat}`),
    make('span', 'gap', resultText(row)))) ?? []);
  const button = find('offer', HTMLButtonElement);
  Object.assign(button, { hidden: !offer, textContent: offer?.[0] ?? '', onclick: offer?.[1] ?? null });
  const hasFocus = find('welcome', HTMLElement).contains(document.activeElement);
  if (offer) button.focus();
  else if (isFault && !hasFocus) find('choose', HTMLElement).focus();
}
