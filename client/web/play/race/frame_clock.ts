import { framesPerSecond } from 'pitwall';

/** After a longer pause, as of a hidden page, a local race waits and does not jump ahead. */
const longestTickS = 0.25;

/** Turns the display's clock into a race's frames. */
export class FrameClock {
  /** How far it is from the last frame that was due to the next. */
  share = 0;
  private lastMs?: number;

  framesDue(nowMs: number): number {
    const passedS = Math.min((nowMs - (this.lastMs ?? nowMs)) / 1000, longestTickS);
    const frames = this.share + passedS * framesPerSecond;
    this.lastMs = nowMs;
    this.share = frames % 1;
    return Math.floor(frames);
  }
}
