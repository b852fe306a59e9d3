import { find, make, seatDisc } from '../../common/dom.js';
import { rescueFocus } from '../controls.js';
import { isListed } from './marks.js';
import type { Mark } from './marks.js';

const linesShown = 6;

/** What has just happened, in words: to one seat, or to all. */
export class Log {
  private readonly list = find('log', HTMLElement);
  /** A line stays the same element while it is shown, so that it can keep the focus. */
  private lines = new Map<string, HTMLElement>();

  constructor(private onPick: (mark: Mark) => void) {
    this.list.replaceChildren();
  }

  show(marks: Mark[], frame: number, seat?: number): void {
    const latest = marks.filter((mark) => mark.frame < frame && isListed(mark, seat)).slice(-linesShown).reverse();
    const lines = new Map(latest.map((mark) => {
      const key = [mark.frame, mark.seat, mark.text].join();
      return [key, this.lines.get(key) ?? this.line(mark)];
    }));
    for (const [key, line] of this.lines) {
      if (lines.has(key)) continue;
      rescueFocus(line);
      line.remove();
    }
    [...lines.values()].forEach((line, index) => {
      if (this.list.children[index] !== line) this.list.insertBefore(line, this.list.children[index] ?? null);
    });
    this.lines = lines;
  }

  private line(mark: Mark): HTMLElement {
    const { frame, seat, text, colour } = mark;
    const line = make('button', 'line',
      ...(seat === null ? [] : [seatDisc(seat)]), make('span', 'what', text), make('span', 'when', String(frame)));
    line.style.borderLeftColor = colour;
    line.onclick = () => { this.onPick(mark); };
    return line;
  }
}
