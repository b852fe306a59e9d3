import { find } from '../common/dom.js';
import { TrackMap } from '../common/map.js';
import { leaderOf } from '../common/race.js';
import type { Follow } from '../common/race.js';
import { Stage } from '../common/scene/stage.js';
import { bindControls, showControls } from './controls.js';
import type { Link } from './link.js';
import { clearClock, showBadge, showBanner, showClock, showTitle } from './panels/header.js';
import { Log } from './panels/log.js';
import { isListed, marksOf, markText } from './panels/marks.js';
import type { Mark } from './panels/marks.js';
import { Standings } from './panels/standings.js';
import { Timeline } from './panels/timeline.js';
import { Playback } from './playback.js';
import type { Source } from './source.js';

/** After a longer pause, as of a hidden page, the race does not jump ahead. */
const longestTickS = 0.25;
/** How long passing words stay over the picture. */
const sayingMs = 5000;

/** One race on the page. It draws only when something has changed. */
export class Show {
  readonly playback: Playback;
  follow: Follow = 'leader';
  forces = false;
  /** A link's frame, which may have to wait until it is verified. */
  private wantedFrame?: number;
  private marks: Mark[] = [];
  private marked = '';
  /** The mark that the user went to, until the playhead moves on. */
  private picked?: { mark: Mark; position: number };
  private banner = '';
  private saying?: { words: string; untilMs: number };
  private drawn = '';
  private lastTickMs = performance.now();
  private readonly stage?: Stage;
  private readonly standings: Standings;
  private readonly timeline: Timeline;
  private readonly log: Log;
  private readonly map: TrackMap;

  /** `replay` is as in a `Link`, if the race came from there. */
  constructor(
    readonly source: Source, private signal: AbortSignal, private onFault: (error: unknown) => void,
    private replay?: string,
  ) {
    const seek = (frame: number) => {
      this.wantedFrame = undefined;
      this.playback.seek(frame);
    };
    const pick = (mark: Mark) => { this.pick(mark); };
    const resizes = new ResizeObserver(() => {
      this.timeline.draw(this.marks);
      this.drawn = '';
    });
    signal.addEventListener('abort', () => {
      resizes.disconnect();
      source.close();
      this.stage?.dispose();
    });
    this.playback = new Playback(source);
    this.stage = Stage.open(find('stage', HTMLElement), source.race,
      { scene: source.scene, onMove: () => { this.drawn = ''; } });
    this.standings = new Standings(source.race, (seat) => { this.followSeat(seat); });
    this.timeline = new Timeline(source, seek, pick);
    this.log = new Log(pick);
    this.map = new TrackMap(find('map', HTMLCanvasElement), source.race);
    // Nothing of the last race may show, even for one picture.
    showTitle(source);
    clearClock();
    this.showSource();
    bindControls(this, signal);
    for (const id of ['stage', 'timeline']) resizes.observe(find(id, HTMLElement));
    requestAnimationFrame(this.tick);
  }

  /** Gives the keyboard back to `previous` if that is still to be seen, and else to the timeline. */
  focus(previous: Element | null): void {
    const isShown = previous instanceof HTMLElement && previous.closest('main') && previous.offsetParent;
    (isShown ? previous : find('timeline', HTMLElement)).focus();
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

  /** Marks of one frame are taken in turn. */
  goToMark(direction: 1 | -1): void {
    const { follow, source, picked, playback: { position } } = this;
    const marks = this.marks.filter((mark) => mark.shape !== 'release' && mark.frame >= source.first &&
      mark.frame < source.last && isListed(mark, typeof follow === 'number' ? follow : undefined));
    if (direction < 0) marks.reverse();
    const at = picked?.position === position ? marks.findIndex((mark) => markText(mark) === markText(picked.mark)) : -1;
    const next = at < 0 ? marks.find(({ frame }) => direction * (frame + 1 - position) > 0) : marks[at + 1];
    if (next) this.pick(next);
    else this.say(`There is no ${direction > 0 ? 'later' : 'earlier'} mark.`);
  }

  link(): Link {
    const { follow, forces, source, playback, replay } = this;
    const frame = playback.atLiveEdge ? undefined : Math.floor(playback.position);
    return { ...source.address(), replay, frame, follow, forces };
  }

  say(words: string): void {
    this.saying = { words, untilMs: performance.now() + sayingMs };
  }

  /** What a frame did shows once it has run. */
  private pick(mark: Mark): void {
    this.wantedFrame = undefined;
    this.playback.seek(mark.frame + 1);
    this.picked = { mark, position: this.playback.position };
  }

  private readonly tick = (nowMs: number): void => {
    if (this.signal.aborted) return;
    try {
      this.update(nowMs);
      requestAnimationFrame(this.tick);
    } catch (error) {
      this.onFault(error);
    }
  };

  private update(nowMs: number): void {
    const { playback, source, wantedFrame } = this;
    if (wantedFrame !== undefined && (source.last >= wantedFrame || !source.growing)) {
      playback.seek(wantedFrame);
      this.wantedFrame = undefined;
    }
    playback.advance(Math.min(Math.max(nowMs - this.lastTickMs, 0) / 1000, longestTickS));
    this.lastTickMs = nowMs;
    if (source.poll()) this.showSource();
    if (this.picked?.position !== playback.position) this.picked = undefined;
    showControls(this);
    showBanner(this.saying && nowMs < this.saying.untilMs ? this.saying.words : this.banner);
    this.timeline.show(playback.position, this.picked?.mark);
    const picture = [playback.position, playback.playing, this.follow, this.forces, !source.missedResults].join();
    if (picture !== this.drawn && this.wantedFrame === undefined) {
      this.drawn = picture;
      this.draw();
    }
  }

  private showSource(): void {
    const { source } = this;
    const counts = [source.inputs, source.events, source.collisions, source.pauses].map((list) => list.length).join();
    if (counts !== this.marked) this.marks = marksOf(source);
    this.marked = counts;
    this.timeline.draw(this.marks);
    const badge = source.badge();
    this.banner = badge.banner ?? '';
    showBadge(badge);
  }

  private draw(): void {
    const { source, follow, forces, playback: { position, playing } } = this;
    const [from, to] = source.around(position);
    const { state } = from;
    const cars = from.cars();
    const seat = typeof follow === 'number' ? follow : undefined;
    const share = to.state.frame > state.frame ? (position - state.frame) / (to.state.frame - state.frame) : 0;
    const results = position >= source.last ? source.missedResults : undefined;
    this.stage?.draw({ from, to, share, follow, forces, history: source, moving: playing });
    this.standings.show(state, cars.map((car, at) => ({ ...car, ...results?.find((row) => row.seat === at) })), follow);
    this.log.show(this.marks, state.frame, seat);
    this.map.show(cars, seat);
    showClock(state, cars[seat ?? leaderOf(cars)]);
  }
}
