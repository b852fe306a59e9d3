import { Client } from './client.js';
import type { ClientOptions } from './client.js';
import type { ClientStatus } from './types.js';

const updateEveryMs = 8;
const firstRetryMs = 50;
/** Short, since the other players of a resumed match wait for this one. */
const longestRetryMs = 250;
/** A server that owes a word for this long has lost its socket, whatever the socket says. */
const longestSilenceS = 5;
const longestGreetingMs = 10_000;
/** A longer gap between two updates is the host's sleep, which costs no patience. */
const longestGapMs = 1000;

export interface ConnectOptions extends ClientOptions {
  /** Runs after each update. */
  onUpdate?: (client: Client) => void;
  /** How long to go on trying after a drop, not counting time asleep. 120 by default. */
  patienceS?: number;
}

/** The server said no, or could not be reached. */
export class ConnectionError extends Error {
  override name = 'ConnectionError';

  /** `reason` is the server's, as in `update_required`, or else `connection` or `closed`. */
  constructor(readonly reason: string, message: string) {
    super(message);
  }
}

async function socketClass(): Promise<typeof WebSocket> {
  if ('WebSocket' in globalThis) return WebSocket;
  // Node before 22 has none. Bundlers cannot follow this name, so they leave the package out.
  const name = 'ws';
  const ws = await import(/* webpackIgnore: true */ /* @vite-ignore */ name) as
    { default: typeof WebSocket };
  return ws.default;
}

/** Drives a client over a WebSocket, connects again if that drops, and follows a match that moves. */
export class Connection {
  /** Gives the last status when the match has ended, or fails with a `ConnectionError`. */
  readonly ended: Promise<ClientStatus>;
  private settle?: { resolve: (status: ClientStatus) => void; reject: (error: unknown) => void };
  private socket?: WebSocket;
  private readonly ticker = setInterval(() => { this.pump(); }, updateEveryMs);
  private retry?: ReturnType<typeof setTimeout>;
  private retryMs = 0;
  private heard = false;
  private updatedAtMs = performance.now();
  /** Since the socket was dialled or last brought something. */
  private quietMs = 0;
  /** Since the drop or the start, and undefined once a server has let it in. */
  private awayMs?: number = 0;

  /** @internal */
  constructor(
    readonly client: Client, private url: string, private options: ConnectOptions,
    private Socket: typeof WebSocket,
  ) {
    this.ended = new Promise((resolve, reject) => { this.settle = { resolve, reject }; });
    // A caller that has closed the connection need not wait for it.
    this.ended.catch(() => undefined);
    this.dial();
  }

  /** Drops the connection. The car drives on: to give up its seat, call `client.leave()` and await `ended`. */
  close(): void {
    this.pump();
    this.stop()?.reject(new ConnectionError('closed', 'the connection was closed'));
  }

  private dial(): void {
    try {
      this.listen(this.socket = new this.Socket(this.url));
    } catch (error) {
      this.stop()?.reject(error);
    }
  }

  private listen(socket: WebSocket): void {
    this.quietMs = 0;
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => { this.pump(); };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.heard = true;
      this.quietMs = 0;
      this.client.receive(new Uint8Array(data));
      // A hidden page's timers all but stop, and its messages do not.
      this.pump();
    };
    socket.onerror = () => undefined; // A close follows.
    socket.onclose = () => { this.dropped(); };
  }

  private hangUp(): void {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  private dropped(): void {
    this.hangUp();
    if (!this.heard) {
      this.stop()?.reject(new ConnectionError('connection', `could not connect to ${this.url}`));
    } else if (this.settle && this.client.reconnect()) {
      this.awayMs ??= 0;
      this.url = this.client.movedTo() ?? this.url;
      this.retry = setTimeout(() => { this.dial(); }, this.retryMs);
      this.retryMs = Math.min(Math.max(2 * this.retryMs, firstRetryMs), longestRetryMs);
    }
  }

  private pump(): void {
    if (!this.settle) return;
    const { client, socket } = this;
    try {
      this.keepTime();
      client.update(this.updatedAtMs / 1000);
      this.options.onUpdate?.(client);
      if (socket?.readyState === this.Socket.OPEN) {
        for (const bytes of client.takeOutput()) socket.send(bytes);
      }
      this.judge(client.status());
    } catch (error) {
      this.stop()?.reject(error);
    }
  }

  private keepTime(): void {
    const now = performance.now();
    const gapMs = Math.min(now - this.updatedAtMs, longestGapMs);
    this.updatedAtMs = now;
    this.quietMs += gapMs;
    if (this.awayMs !== undefined) this.awayMs += gapMs;
  }

  private judge(status: ClientStatus): void {
    const patienceMs = 1000 * (this.options.patienceS ?? 120);
    const isOpen = this.socket?.readyState === this.Socket.OPEN;
    // The first try is the only one, so it gets longer.
    const greetingMs = Math.max(longestGreetingMs, this.heard ? 0 : 1000 * (this.options.patienceS ?? 30));
    if (status.phase !== 'greeting') {
      this.awayMs = undefined;
      this.retryMs = 0;
    }
    const isDead = status.phase === 'greeting' ? this.quietMs > greetingMs : status.silenceS > longestSilenceS;
    if (status.phase === 'ended') {
      this.stop()?.resolve(status);
    } else if (status.done) {
      this.stop()?.reject(new ConnectionError(status.refusal || 'connection', status.problem));
    } else if (this.socket && isDead) {
      this.dropped();
    } else if (!isOpen && this.awayMs !== undefined && this.awayMs > patienceMs) {
      this.stop()?.reject(new ConnectionError('connection', `lost the connection to ${this.url}`));
    }
  }

  private stop(): Connection['settle'] {
    const { settle } = this;
    this.settle = undefined;
    clearInterval(this.ticker);
    clearTimeout(this.retry);
    this.hangUp();
    return settle;
  }
}

/** Joins or watches a match at a server's `ws://HOST:7780/play`. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Connection> {
  return new Connection(await Client.create(options), String(url), options, await socketClass());
}
