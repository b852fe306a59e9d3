import { find, make } from '../common/dom.js';

export const element = (id: string) => find(id, HTMLElement);
export const button = (id: string) => find(id, HTMLButtonElement);
export const prefersStill = () => matchMedia('(prefers-reduced-motion: reduce)').matches;

/** Shows one screen of play.html, and puts the focus on what it is for. */
export function showScreen(name: 'menu' | 'ticket' | 'room' | 'race' | 'results' | 'garage'): void {
  document.body.dataset.screen = name;
  document.body.ariaBusy = 'false';
  element(name).querySelector<HTMLElement>('[data-first]:not([hidden])')?.focus({ preventScroll: true });
}

/** An empty message takes the last one away. */
export function showAlert(message: string): void {
  element('alert-text').textContent = message;
  element('alert').hidden = message === '';
}

export function ordinal(rank: number): string {
  return `${rank}${['th', 'st', 'nd', 'rd'][rank] ?? 'th'}`;
}

/** From 0 to 1, for the element's style to draw. */
export function setLevel(target: HTMLElement, level: number): void {
  target.style.setProperty('--level', Math.min(Math.max(level, 0), 1).toFixed(3));
}

export function svg(tag: string, attributes: Record<string, string>, ...children: Element[]): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** One of a group of radio buttons, drawn as its `content`. */
export function option(
  group: string, value: string, className: string, content: (Node | string)[], onPick: () => void,
): HTMLLabelElement {
  const input = Object.assign(make('input', ''), { type: 'radio', name: group, value, onchange: onPick });
  return make('label', className, input, ...content);
}

export function markChosen(holder: Element, value: string): void {
  for (const input of holder.querySelectorAll('input')) input.checked = input.value === value;
}

/** Calls `draw` before each picture, until the signal. */
export function eachFrame(signal: AbortSignal, draw: (nowMs: number) => void): void {
  const tick = () => {
    if (signal.aborted) return;
    draw(performance.now());
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}
