import { connect, framesPerSecond } from 'pitwall';
import type { Client, ClientStatus, Connection, Frame, Race } from 'pitwall';
import { rosterText } from '../common/words.js';
import { faultText, loadSimulation } from './faults.js';
import type { Link } from './link.js';
import { Source } from './source.js';
import type { Badge } from './source.js';

/** How far back a live race can be wound. */
const framesKept = 120 * framesPerSecond;
/** Between frames that are further apart, the page was away, and the picture cuts. */
const longestBlendFrames = framesPerSecond / 2;

/** Why the race or the lobby stands still, if it does. */
function holdUp({ connection, resumesInS }: ClientStatus): string | undefined {
  if (connection === 'connected') return undefined;
  if (connection === 'reconnecting') return 'Reconnecting to the server…';
  return resumesInS === null
    ? 'The server has paused the race, which costs nobody time.'
    : `The race is paused, and goes on in ${Math.ceil(resumesInS)} s.`;
}

/** A match as a spectator sees it. */
export class LiveSource extends Source {
  readonly live = true;
  growing = true;
  private readonly frames: Frame[] = [];
  private failure?: string;
  private heldUp?: string;

  private constructor(private connection: Connection, readonly race: Race) {
    super();
    this.record(connection.client);
    void connection.ended
      .then(({ results }) => {
        if (results.length > 0 && !this.frames.at(-1)?.state.over) this.missedResults = results;
      }, (error: unknown) => { this.failure = faultText(error); })
      .finally(() => {
        this.growing = false;
        this.changed = true;
      });
  }

  /**
   * Resolves once the race has loaded, or with the last status if the match ended before that. Without a
   * ticket it watches `match`, or else the newest.
   */
  static async open(
    { watch: ticket, match }: Link, signal: AbortSignal, onWaiting: (words: string) => void,
  ): Promise<LiveSource | ClientStatus> {
    const url = new URL('play', location.href);
    url.protocol = url.protocol.replace('http', 'ws');
    let onUpdate: (client: Client) => void = () => undefined;
    const connection = await connect(url, {
      // Always as a spectator, so that the server refuses a player's ticket and leaves the seat alone.
      ticket, spectate: match ?? true, predict: false, wasm: await loadSimulation(),
      onUpdate: (client) => { onUpdate(client); },
    });
    if (signal.aborted) connection.close();
    signal.addEventListener('abort', () => { connection.close(); });
    return new Promise((resolve, reject) => {
      connection.ended.then(resolve, reject);
      onUpdate = (client) => {
        const race = client.race('confirmed');
        const status = client.status();
        const words = holdUp(status) ?? (status.phase === 'lobby' && rosterText(client.roster()));
        if (words) onWaiting(words);
        if (!race) return;
        const source = new LiveSource(connection, race);
        onUpdate = () => { source.record(client); };
        resolve(source);
      };
    });
  }

  get first(): number {
    return this.frames[0]?.state.frame ?? 0;
  }

  get last(): number {
    return this.frames.at(-1)?.state.frame ?? 0;
  }

  get length(): number {
    const step = 10 * framesPerSecond;
    return this.growing ? (Math.floor(this.last / step) + 1) * step : this.last;
  }

  around(position: number): [Frame, Frame] {
    const index = this.frames.findLastIndex(({ state }) => state.frame <= position);
    const from = this.frames[index] ?? this.race.frame();
    const to = this.frames[index + 1];
    return [from, to && to.state.frame - from.state.frame <= longestBlendFrames ? to : from];
  }

  /** Its ticket is the one that lasts as long as the match, and is empty if none was needed. */
  address(): Link {
    return { watch: this.connection.client.rejoinTicket(), match: this.race.matchId };
  }

  badge(): Badge {
    const { hashesChecked, desyncs, aborted, problem, endHash, connection } = this.connection.client.status();
    const checked = `This browser simulates the race from its inputs. It has checked ${hashesChecked} ` +
      `of the server's hashes, and ${desyncs} differed.`;
    if (this.failure !== undefined) {
      const banner = `${this.failure} Reload the page to watch again.`;
      return { tone: 'bad', label: 'Disconnected', details: [this.failure], banner };
    }
    if (this.growing && this.heldUp) {
      const label = connection === 'paused' ? 'Paused' : 'Reconnecting';
      return { tone: 'warning', label, details: [this.heldUp, checked], banner: this.heldUp };
    }
    if (this.growing) return { tone: 'live', label: 'Live', details: [checked] };
    if (aborted) {
      const banner = `The match was aborted: ${problem}.`;
      return { tone: 'warning', label: 'Aborted', details: [banner, checked], banner };
    }
    const banner = this.missedResults && "This page missed the finish. The standings give the server's result.";
    return { tone: 'good', label: 'Finished', details: [checked, `The last hash is ${endHash}.`], banner };
  }

  override close(): void {
    this.connection.close();
  }

  private record(client: Client): void {
    this.inputs.push(...client.takeInputs());
    this.events.push(...client.takeEvents());
    this.collisions.push(...client.takeCollisions());
    const status = client.status();
    if (this.heldUp !== holdUp(status)) this.changed = true;
    this.heldUp = holdUp(status);
    if (this.frames.length > 0 && status.frame <= this.last) return;
    const frame = this.race.frame();
    // A late joiner's race stands on the grid until its snapshot comes.
    if (this.last === 0 && frame.state.frame > framesPerSecond) this.frames.length = 0;
    if (this.frames.length > 0 && frame.state.frame <= this.last) return;
    this.frames.push(frame);
    while (this.first < this.last - framesKept) this.frames.shift();
    this.changed = true;
  }
}
