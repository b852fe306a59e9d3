import { isHold, skills } from 'pitwall';
import type { Skill } from 'pitwall';

import { Gamepads, pad } from '../gamepad.js';
import { bindings } from './bindings.js';

export interface ControlHandlers {
  press(skill: Skill): void;
  release(skill: Skill): void;
  leave(): void;
}

/** Turns keys, gamepads and touches into presses. A hold lasts while any of them is on it. */
export class Controls {
  /** By the key, button or finger that is down. */
  private readonly down = new Map<string, Skill>();
  private readonly gamepads = new Gamepads();

  constructor(buttons: Map<Skill, HTMLElement>, private handlers: ControlHandlers, signal: AbortSignal) {
    addEventListener('keydown', (key) => { this.takeKey(key); }, { signal });
    addEventListener('keyup', ({ code }) => { this.lift(code); }, { signal });
    // No key is seen to come up in another window.
    addEventListener('blur', () => { for (const source of [...this.down.keys()]) this.lift(source); }, { signal });
    for (const [skill, button] of buttons) {
      button.onpointerdown = (touch) => {
        touch.preventDefault();
        this.push(`pointer ${touch.pointerId}`, skill);
      };
      button.oncontextmenu = () => false;
    }
    for (const type of ['pointerup', 'pointercancel'] as const) {
      addEventListener(type, ({ pointerId }) => { this.lift(`pointer ${pointerId}`); }, { signal });
    }
  }

  isDown(skill: Skill): boolean {
    return [...this.down.values()].includes(skill);
  }

  /** Call it before each picture. */
  poll(): void {
    this.gamepads.poll((button, isDown) => {
      const skill = skills.find((each) => bindings[each].buttons.includes(button));
      if (!isDown) this.lift(`button ${button}`);
      else if (skill) this.push(`button ${button}`, skill);
      else if (button === pad.back) this.handlers.leave();
    });
  }

  private takeKey(key: KeyboardEvent): void {
    if (key.ctrlKey || key.metaKey || key.altKey) return;
    if (key.code === 'Escape') this.handlers.leave();
    const skill = skills.find((each) => bindings[each].codes.includes(key.code));
    if (!skill) return;
    key.preventDefault();
    if (!key.repeat) this.push(key.code, skill);
  }

  private push(source: string, skill: Skill): void {
    const isHeld = isHold(skill) && this.isDown(skill);
    this.down.set(source, skill);
    if (!isHeld) this.handlers.press(skill);
  }

  private lift(source: string): void {
    const skill = this.down.get(source);
    this.down.delete(source);
    if (skill && isHold(skill) && !this.isDown(skill)) this.handlers.release(skill);
  }
}
