import { framesPerSecond } from 'pitwall';
import { find, freshCanvas } from '../../shared/dom.js';
import { seatColour } from '../../shared/palette.js';
import type { Source } from '../source.js';
import type { Mark } from './marks.js';

const rulerHeight = 16;
const gutter = 20;
const tickSeconds = [1, 2, 5, 10, 30, 60, 300, 1800];
/** A click this many pixels from a mark lands on it. */
const snap = 4;

function drawMark(context: CanvasRenderingContext2D, mark: Mark, x: number, y: number, width: number): void {
  context.fillStyle = context.strokeStyle = mark.colour;
  context.beginPath();
  switch (mark.shape) {
    case 'press':
      context.roundRect(x - 1.5, y - 3.5, 3, 7, 1.5);
      context.rect(x, y - 1, Math.max(width, 0), 2);
      break;
    case 'line': context.rect(x - 1, y - 5, 2, 10); break;
    case 'mishap': context.arc(x, y, 3.5, 0, 2 * Math.PI); break;
    case 'refused': context.strokeRect(x - 1.5, y - 2.5, 3, 5); break;
    case 'hit':
      for (const [dx, dy] of [[0, -4], [4, 0], [0, 4], [-4, 0]] as const) context.lineTo(x + dx, y + dy);
      break;
    case 'release':
  }
  context.fill();
}

/** A lane of inputs and events for each seat. Dragging along it scrubs. */
export class Timeline {
  private readonly canvas = find('lanes', HTMLCanvasElement);
  private readonly slider = find('timeline', HTMLElement);
  private readonly playhead = find('playhead', HTMLElement);
  private readonly tip = find('tip', HTMLElement);
  private marks: Mark[] = [];

  constructor(private source: Source, onSeek: (frame: number) => void) {
    const { slider } = this;
    slider.style.setProperty('--lanes', String(source.race.seats.length));
    slider.onpointerdown = (pointer) => {
      slider.setPointerCapture(pointer.pointerId);
      const mark = this.markAt(pointer);
      // What a frame did shows once it has run.
      onSeek(mark ? mark.frame + 1 : this.frameAt(pointer));
    };
    slider.onpointermove = (pointer) => {
      if (slider.hasPointerCapture(pointer.pointerId)) onSeek(this.frameAt(pointer));
      this.explain(pointer);
    };
    slider.onpointerleave = () => { this.tip.hidden = true; };
  }

  draw(marks: Mark[]): void {
    this.marks = marks;
    const context = freshCanvas(this.canvas);
    context.font = '600 10px system-ui, sans-serif';
    if (!this.source.scene) this.drawLanes(context);
    this.drawRuler(context);
    for (const mark of marks) {
      const x = this.x(mark.frame);
      context.globalAlpha = mark.frame > this.source.last ? 0.25 : 1;
      drawMark(context, mark, x, this.y(mark.seat), this.x(Math.min(mark.until ?? 0, this.source.last)) - x);
    }
  }

  show(position: number): void {
    this.playhead.style.translate = `${this.x(position)}px`;
    this.slider.ariaValueMax = String(this.source.length);
    this.slider.ariaValueNow = String(Math.floor(position));
  }

  private drawLanes(context: CanvasRenderingContext2D): void {
    const { first, last, length, race } = this.source;
    const height = this.laneHeight() - 1.5;
    race.seats.forEach((_, seat) => {
      const top = this.y(seat) - height / 2;
      context.fillStyle = '#ffffff08';
      context.fillRect(this.x(0), top, this.x(length) - this.x(0), height);
      context.fillStyle = '#ffffff10';
      context.fillRect(this.x(first), top, this.x(last) - this.x(first), height);
      context.fillStyle = seatColour(seat);
      context.fillText(String(seat), 5, this.y(seat) + 3.5);
    });
  }

  private drawRuler(context: CanvasRenderingContext2D): void {
    const step = tickSeconds.find((s) => this.x(s * framesPerSecond) - gutter > 60) ?? 3600;
    for (let second = 0; second * framesPerSecond < this.source.length; second += step) {
      const x = Math.round(this.x(second * framesPerSecond));
      context.fillStyle = '#ffffff1c';
      context.fillRect(x, 2, 1, this.canvas.clientHeight);
      context.fillStyle = '#8f9aad';
      if (x < this.canvas.clientWidth - 36) context.fillText(String(second * framesPerSecond), x + 4, 11);
    }
  }

  private explain(pointer: PointerEvent): void {
    const mark = this.markAt(pointer);
    this.tip.hidden = !mark;
    if (!mark) return;
    this.tip.textContent = `Frame ${mark.frame}, seat ${mark.seat}: ${mark.text}`;
    const left = Math.min(this.x(mark.frame), this.canvas.clientWidth - this.tip.offsetWidth);
    this.tip.style.translate = `${left}px ${this.y(mark.seat) - 36}px`;
  }

  private markAt({ offsetX, offsetY }: PointerEvent): Mark | undefined {
    const seat = Math.floor((offsetY - rulerHeight) / this.laneHeight());
    const away = (mark: Mark) => Math.abs(this.x(mark.frame) - offsetX);
    return this.marks.filter((mark) => mark.seat === seat && mark.shape !== 'release' && away(mark) <= snap)
      .sort((a, b) => away(a) - away(b))[0];
  }

  private frameAt({ offsetX }: PointerEvent): number {
    return ((offsetX - gutter) / (this.x(this.source.length) - gutter || 1)) * this.source.length;
  }

  private x(frame: number): number {
    return gutter + ((this.canvas.clientWidth - gutter - 6) * frame) / Math.max(this.source.length, 1);
  }

  private y(seat: number): number {
    return rulerHeight + (seat + 0.5) * this.laneHeight();
  }

  private laneHeight(): number {
    return (this.canvas.clientHeight - rulerHeight) / this.source.race.seats.length;
  }
}
