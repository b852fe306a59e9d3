import { find, make } from '../../shared/dom.js';
import type { Mark } from './marks.js';
import { seatChip } from './standings.js';

const linesShown = 6;

/** What has just happened, in words: to one seat, or to all. */
export class Log {
  private readonly list = find('log', HTMLElement);
  private shown = '';

  constructor(private onSeek: (frame: number) => void) {
    this.list.replaceChildren();
  }

  show(marks: Mark[], frame: number, seat?: number): void {
    const latest = marks
      .filter((mark) => mark.frame < frame && (seat === undefined ? mark.shape !== 'release' : mark.seat === seat))
      .slice(-linesShown).reverse();
    const summary = JSON.stringify(latest);
    if (summary === this.shown) return;
    this.shown = summary;
    this.list.replaceChildren(...latest.map((mark) => this.line(mark)));
  }

  private line({ frame, seat, text, colour }: Mark): HTMLElement {
    const line = make('button', 'line',
      seatChip(seat), make('span', 'what', text), make('span', 'when', String(frame)));
    line.style.borderLeftColor = colour;
    line.onclick = () => { this.onSeek(frame + 1); };
    return line;
  }
}
