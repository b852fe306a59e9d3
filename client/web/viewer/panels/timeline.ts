import { framesPerSecond } from 'pitwall';
import { find, freshCanvas, setText } from '../../common/dom.js';
import { seatColour } from '../../common/palette.js';
import type { Source } from '../source.js';
import { markText } from './marks.js';
import type { Mark } from './marks.js';

const rulerHeight = 16;
const gutter = 20;
const tickSeconds = [1, 2, 5, 10, 30, 60, 300, 1800];
/** A click, or a tap, this many pixels from a mark lands on it. */
const reach = { mouse: 6, finger: 22 };
/** A finger that moves less than this is tapping, not scrubbing. */
const tapSlack = 8;
const isTouched = matchMedia('(pointer: coarse)');

/** About the origin. A hold's trail is `width` long. */
function drawMark(context: CanvasRenderingContext2D, { shape, colour }: Mark, width: number): void {
  context.fillStyle = context.strokeStyle = colour;
  context.beginPath();
  switch (shape) {
    case 'press':
      context.roundRect(-1.5, -3.5, 3, 7, 1.5);
      context.rect(0, -1, Math.max(width, 0), 2);
      break;
    case 'line': context.rect(-1, -5, 2, 10); break;
    case 'pause':
      for (const x of [-4, 1]) context.rect(x, -5, 3, 10);
      context.rect(-0.5, 6, 1, context.canvas.height);
      break;
    case 'mishap': context.arc(0, 0, 3.5, 0, 2 * Math.PI); break;
    case 'refused': context.rect(-1.5, -2.5, 3, 5); break;
    case 'hit':
    case 'collision':
      for (const [x, y] of [[0, -4], [4, 0], [0, 4], [-4, 0]] as const) context.lineTo(x, y);
      context.closePath();
      break;
    case 'release':
  }
  if (shape === 'refused' || shape === 'collision') context.stroke();
  else context.fill();
}

/** A lane of inputs and events for each seat. Dragging along it scrubs. */
export class Timeline {
  private readonly canvas = find('lanes', HTMLCanvasElement);
  private readonly slider = find('timeline', HTMLElement);
  private readonly playhead = find('playhead', HTMLElement);
  private readonly tip = find('tip', HTMLElement);
  private readonly ring = find('ring', HTMLElement);
  private marks: Mark[] = [];
  private hovered?: Mark;

  constructor(private source: Source, onSeek: (frame: number) => void, onPick: (mark: Mark) => void) {
    const { slider } = this;
    /** Where the pointer came down, until it has moved away. */
    let downX: number | undefined;
    slider.style.setProperty('--lanes', String(source.race.seats.length));
    slider.onpointerdown = (pointer) => {
      slider.setPointerCapture(pointer.pointerId);
      downX = pointer.offsetX;
      const mark = this.markAt(pointer);
      if (mark) onPick(mark);
      else onSeek(this.frameAt(pointer));
    };
    slider.onpointermove = (pointer) => {
      const isMouse = pointer.pointerType === 'mouse';
      if (Math.abs(pointer.offsetX - (downX ?? Infinity)) > (isMouse ? 2 : tapSlack)) downX = undefined;
      if (slider.hasPointerCapture(pointer.pointerId) && downX === undefined) onSeek(this.frameAt(pointer));
      this.hovered = isMouse ? this.markAt(pointer) : undefined;
    };
    slider.onpointerleave = () => { this.hovered = undefined; };
  }

  draw(marks: Mark[]): void {
    this.marks = marks;
    const context = freshCanvas(this.canvas);
    context.font = '600 10px system-ui, sans-serif';
    if (!this.source.scene) this.drawLanes(context);
    this.drawRuler(context);
    const size = isTouched.matches ? 1.3 : 1;
    for (const mark of marks) {
      const x = this.x(mark.frame);
      const width = this.x(Math.min(mark.until ?? 0, this.source.last)) - x;
      context.save();
      context.globalAlpha = mark.frame > this.source.last ? 0.25 : 1;
      context.translate(x, this.y(mark.seat));
      context.scale(size, size);
      drawMark(context, mark, width / size);
      context.restore();
    }
  }

  /** The words of `picked` stay up, unless the mouse is over another mark. */
  show(position: number, picked?: Mark): void {
    this.playhead.style.translate = `${this.x(position)}px`;
    this.slider.setAttribute('aria-valuemax', String(this.source.length));
    this.slider.setAttribute('aria-valuenow', String(Math.floor(position)));
    const mark = this.hovered ?? picked;
    this.tip.hidden = this.ring.hidden = !mark;
    if (!mark) return;
    setText(this.tip, markText(mark));
    const x = this.x(mark.frame);
    this.ring.style.translate = `${x}px ${this.y(mark.seat)}px`;
    const left = Math.min(x - this.tip.offsetWidth / 2, this.canvas.clientWidth - this.tip.offsetWidth);
    this.tip.style.translate = `${Math.max(left, 0)}px`;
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

  /** The ruler always scrubs, but for its own marks. */
  private markAt({ offsetX, offsetY, pointerType }: PointerEvent): Mark | undefined {
    const away = (mark: Mark) => Math.hypot(this.x(mark.frame) - offsetX, this.y(mark.seat) - offsetY);
    return this.marks
      .filter((mark) => mark.shape !== 'release' && (offsetY > rulerHeight || mark.seat === null) &&
        away(mark) <= reach[pointerType === 'mouse' ? 'mouse' : 'finger'])
      .sort((a, b) => away(a) - away(b))[0];
  }

  private frameAt({ offsetX }: PointerEvent): number {
    return ((offsetX - gutter) / (this.x(this.source.length) - gutter || 1)) * this.source.length;
  }

  private x(frame: number): number {
    return gutter + ((this.canvas.clientWidth - gutter - 6) * frame) / Math.max(this.source.length, 1);
  }

  private y(seat: number | null): number {
    return seat === null ? rulerHeight / 2 : rulerHeight + (seat + 0.5) * this.laneHeight();
  }

  private laneHeight(): number {
    return (this.canvas.clientHeight - rulerHeight) / this.source.race.seats.length;
  }
}
