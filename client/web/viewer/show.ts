import { find } from '../shared/dom.js';
import { TrackMap } from '../shared/map.js';
import { leaderOf } from '../shared/race.js';
import type { Follow } from '../shared/race.js';
import { Stage } from '../shared/scene/stage.js';
import { bindControls, showControls } from './controls.js';
import { writeLink } from './link.js';
import type { Link } from './link.js';
import { showBadge, showClock, showTitle } from './panels/header.js';
import { Log } from './panels/log.js';
import { marksOf } from './panels/marks.js';
import type { Mark } from './panels/marks.js';
import { Standings } from './panels/standings.js';
import { Timeline } from './panels/timeline.js';
import { Playback } from './playback.js';
import type { Source } from './source.js';

/** After a longer pause, as of a hidden page, the race does not jump ahead. */
const longestTickS = 0.25;

/** One race on the page. It draws only when something has changed. */
export class Show {
  readonly playback: Playback;
  follow: Follow = 'leader';
  forces = false;
  /** A link's frame, which may have to wait until it is verified. */
  private wantedFrame?: number;
  private marks: Mark[] = [];
  private marked = 0;
  private drawn = '';
  private lastTickMs = performance.now();
  private readonly stage?: Stage;
  private readonly standings: Standings;
  private readonly timeline: Timeline;
  private readonly log: Log;
  private readonly map: TrackMap;

  constructor(readonly source: Source, private signal: AbortSignal) {
    const seek = (frame: number) => {
      this.wantedFrame = undefined;
      this.playback.seek(frame);
    };
    this.playback = new Playback(source);
    this.stage = Stage.open(find('stage', HTMLElement), source.race,
      { scene: source.scene, onMove: () => { this.drawn = ''; } });
    this.standings = new Standings(source.race, (seat) => { this.followSeat(seat); });
    this.timeline = new Timeline(source, seek);
    this.log = new Log(seek);
    this.map = new TrackMap(find('map', HTMLCanvasElement), source.race);
    showTitle(source.race);
    bindControls(this, signal);
    addEventListener('resize', () => {
      this.timeline.draw(this.marks);
      this.drawn = '';
    }, { signal });
    signal.addEventListener('abort', () => {
      source.close();
      this.stage?.dispose();
    });
    requestAnimationFrame(this.tick);
  }

  followSeat(seat: number): void {
    if (seat < this.source.race.seats.length) this.follow = seat;
  }

  goTo({ frame, follow = 'leader', forces = false }: Link): void {
    if (typeof follow === 'number') this.followSeat(follow);
    else this.follow = follow;
    this.forces = forces;
    this.wantedFrame = this.source.live ? undefined : frame;
    if (this.wantedFrame !== undefined) this.playback.pause();
  }

  link(): string {
    const { follow, forces, source, playback } = this;
    return writeLink({ match: source.race.matchId, frame: Math.floor(playback.position), follow, forces });
  }

  private readonly tick = (nowMs: number): void => {
    if (this.signal.aborted) return;
    const { playback, source, wantedFrame } = this;
    if (wantedFrame !== undefined && (source.last >= wantedFrame || !source.growing)) {
      playback.seek(wantedFrame);
      this.wantedFrame = undefined;
    }
    playback.advance(Math.min(Math.max(nowMs - this.lastTickMs, 0) / 1000, longestTickS));
    this.lastTickMs = nowMs;
    if (source.poll()) this.showSource();
    showControls(this);
    this.timeline.show(playback.position);
    const picture = [playback.position, playback.playing, this.follow, this.forces].join();
    if (picture !== this.drawn && this.wantedFrame === undefined) {
      this.drawn = picture;
      this.draw();
    }
    requestAnimationFrame(this.tick);
  };

  private showSource(): void {
    const { source } = this;
    const count = source.inputs.length + source.events.length;
    if (count !== this.marked) this.marks = marksOf(source);
    this.marked = count;
    this.timeline.draw(this.marks);
    showBadge(source.badge());
  }

  private draw(): void {
    const { follow, forces, playback: { position, playing } } = this;
    const [from, to] = this.source.around(position);
    const { state } = from;
    const cars = from.cars();
    const seat = typeof follow === 'number' ? follow : undefined;
    const share = to.state.frame > state.frame ? (position - state.frame) / (to.state.frame - state.frame) : 0;
    this.stage?.draw({ from, to, share, follow, forces, history: this.source, moving: playing });
    this.standings.show(state, cars, follow);
    this.log.show(this.marks, state.frame, seat);
    this.map.show(cars);
    showClock(state, cars[seat ?? leaderOf(cars)]);
  }
}
