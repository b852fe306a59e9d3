import { connect, framesPerSecond } from 'pitwall';
import type { Client, Connection, Frame, Input, Race, RaceEvent, Roster } from 'pitwall';
import type { Badge, Source } from './source.js';
import { errorText } from '../shared/words.js';

/** How far back a live race can be wound. */
const framesKept = 120 * framesPerSecond;

/** A match as a spectator sees it. */
export class LiveSource implements Source {
  readonly live = true;
  readonly inputs: Input[] = [];
  readonly events: RaceEvent[] = [];
  growing = true;
  private readonly frames: Frame[] = [];
  private changed = true;
  private failure?: string;

  private constructor(private connection: Connection, readonly race: Race) {
    this.record(connection.client);
    void connection.ended
      .catch((error: unknown) => { this.failure = errorText(error); })
      .finally(() => {
        this.growing = false;
        this.changed = true;
      });
  }

  /** Resolves once the race has loaded. Without a ticket it watches `match`, or else the newest. */
  static async open(
    { ticket, match }: { ticket?: string; match?: string }, signal: AbortSignal, onLobby: (roster: Roster) => void,
  ): Promise<LiveSource> {
    const url = new URL('play', location.href);
    url.protocol = url.protocol.replace('http', 'ws');
    let onUpdate: (client: Client) => void = () => undefined;
    const connection = await connect(url, {
      // Always as a spectator, so that the server refuses a player's ticket and leaves the seat alone.
      ticket, spectate: ticket ? true : match ?? true, predict: false,
      onUpdate: (client) => { onUpdate(client); },
    });
    if (signal.aborted) connection.close();
    signal.addEventListener('abort', () => { connection.close(); });
    return new Promise((resolve, reject) => {
      connection.ended.then(({ problem }) => { reject(new Error(`the match is over. ${problem}`)); }, reject);
      onUpdate = (client) => {
        const race = client.race('confirmed');
        if (client.status().phase === 'lobby') onLobby(client.roster());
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
    return [from, this.frames[index + 1] ?? from];
  }

  poll(): boolean {
    const { changed } = this;
    this.changed = false;
    return changed;
  }

  badge(): Badge {
    const { hashesChecked, desyncs, aborted, problem, endHash } = this.connection.client.status();
    const checked = `This browser simulates the race from its inputs. It has checked ${hashesChecked} ` +
      `of the server's hashes, and ${desyncs} differed.`;
    if (this.failure !== undefined) return { tone: 'bad', label: 'Disconnected', details: [this.failure] };
    if (this.growing) return { tone: 'live', label: 'Live', details: [checked] };
    return aborted
      ? { tone: 'warning', label: 'Aborted', details: [problem, checked] }
      : { tone: 'good', label: 'Finished', details: [checked, `The last hash is ${endHash}.`] };
  }

  close(): void {
    this.connection.close();
  }

  private record(client: Client): void {
    this.inputs.push(...client.takeInputs());
    this.events.push(...client.takeEvents());
    if (this.frames.length > 0 && client.status().frame <= this.last) return;
    const frame = this.race.frame();
    // A late joiner's race stands on the grid until its snapshot comes.
    if (this.last === 0 && frame.state.frame > framesPerSecond) this.frames.length = 0;
    this.frames.push(frame);
    while (this.first < this.last - framesKept) this.frames.shift();
    this.changed = true;
  }
}
