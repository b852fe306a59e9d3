// Gamepads, in the standard layout. A browser only lets them be polled.

/** Numbers of buttons. The left stick counts as the direction pad. */
export const pad = {
  a: 0, b: 1, x: 2, y: 3, lb: 4, rb: 5, lt: 6, rt: 7, back: 8, start: 9, up: 12, down: 13, left: 14, right: 15,
};
const stickThreshold = 0.5;

function buttonsDown(): Set<number> {
  const down = new Set<number>();
  // Some browsers have none on a page without TLS.
  for (const gamepad of 'getGamepads' in navigator ? navigator.getGamepads() : []) {
    gamepad?.buttons.forEach(({ pressed }, index) => pressed && down.add(index));
    const [x = 0, y = 0] = gamepad?.axes ?? [];
    if (Math.abs(x) > stickThreshold) down.add(x < 0 ? pad.left : pad.right);
    else if (Math.abs(y) > stickThreshold) down.add(y < 0 ? pad.up : pad.down);
  }
  return down;
}

export class Gamepads {
  /** A button that is already down was meant for the screen before. */
  private down = buttonsDown();

  /** Tells of each change since the last call. */
  poll(onChange: (button: number, isDown: boolean) => void): void {
    const [before, now] = [this.down, this.down = buttonsDown()];
    for (const button of before) if (!now.has(button)) onChange(button, false);
    for (const button of now) {
      if (before.has(button)) continue;
      document.body.dataset.device = 'gamepad';
      onChange(button, true);
    }
  }
}

function work(screen: HTMLElement, button: number): void {
  const focused = document.activeElement;
  const step = button === pad.down || button === pad.right ? 1 : button === pad.up || button === pad.left ? -1 : 0;
  if (focused instanceof HTMLInputElement && focused.type === 'range' && button >= pad.left) {
    focused.stepUp(step);
    focused.dispatchEvent(new Event('input'));
  } else if (step !== 0) {
    const stops = [...screen.querySelectorAll<HTMLElement>('button:enabled, input:enabled, a[href]')]
      .filter((stop) => stop.getClientRects().length > 0);
    stops.at((stops.findIndex((stop) => stop === focused) + step) % stops.length)?.focus();
  } else if (button === pad.a && focused instanceof HTMLElement) {
    focused.click();
  } else if (button === pad.b || button === pad.start) {
    screen.querySelector<HTMLElement>(button === pad.b ? '[data-back]' : '[data-first]:not([hidden])')?.click();
  }
}

/** Lets a gamepad work every screen but the race: move, A to choose, B to go back. */
export function workMenusByGamepad(): void {
  addEventListener('gamepadconnected', () => {
    const gamepads = new Gamepads();
    setInterval(() => {
      const name = document.body.dataset.screen ?? '';
      const screen = name === 'race' ? null : document.getElementById(name);
      gamepads.poll((button, isDown) => {
        if (isDown && screen) work(screen, button);
      });
    }, 16);
  }, { once: true });
}
