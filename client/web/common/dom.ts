import { seatColour } from './palette.js';

/** The page's element of this id, which must be of this type. */
export function find<Type extends Element>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/** Strings go in as text, so a player's name can never be markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag, className: string, ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** As on the tag above the car. */
export function seatDisc(seat: number): HTMLElement {
  const disc = make('span', 'seat', String(seat));
  disc.style.background = seatColour(seat);
  return disc;
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function context2d(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('this browser cannot draw on a canvas');
  return context;
}

/** Clears the canvas and sizes it for the screen. Draw on it in CSS pixels. */
export function freshCanvas(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = context2d(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
