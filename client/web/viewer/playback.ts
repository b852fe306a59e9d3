import { framesPerSecond } from 'pitwall';
import type { Source } from './source.js';

export const speeds = [0.02, 0.1, 0.25, 0.5, 1, 2, 4];
/** A live picture runs this far behind the newest frame, so that jitter does not show. */
const liveMarginFrames = 6;

/** The playhead. It stands between frames only while it plays. */
export class Playback {
  position: number;
  playing = true;
  speed = 1;
  /** Whether it keeps up with a live race. */
  atLiveEdge: boolean;

  constructor(private source: Source) {
    this.atLiveEdge = source.live;
    this.position = source.live ? source.last : source.first;
  }

  advance(seconds: number): void {
    const { source } = this;
    if (this.playing) this.position += seconds * framesPerSecond * this.speed;
    if (this.atLiveEdge && source.growing) {
      const lag = source.last - liveMarginFrames - this.position;
      this.position += Math.abs(lag) > framesPerSecond ? lag : lag * Math.min(1, 2 * seconds);
    }
    if (this.position >= source.last && !source.growing) this.pause();
    this.position = Math.min(Math.max(this.position, source.first), source.last);
  }

  /** Pauses on a whole frame. */
  seek(frame: number): void {
    this.playing = this.atLiveEdge = false;
    this.position = Math.min(Math.max(Math.round(frame), this.source.first), this.source.last);
  }

  step(frames: number): void {
    this.seek(Math.floor(this.position) + frames);
  }

  pause(): void {
    this.step(0);
  }

  toggle(): void {
    if (this.playing) {
      this.pause();
      return;
    }
    if (this.position >= this.source.last && !this.source.growing) this.position = this.source.first;
    this.playing = true;
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.atLiveEdge = false;
  }

  goLive(): void {
    this.speed = 1;
    this.playing = this.atLiveEdge = true;
  }
}
