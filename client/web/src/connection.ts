import { Client } from './client.js';
import type { ClientOptions } from './client.js';
import type { ClientStatus } from './types.js';

const updateEveryMs = 8;
const firstRetryMs = 100;
const longestRetryMs = 2000;
/** A race that is silent for this long has lost its socket, whatever the socket says. */
const longestSilenceMs = 5000;

export interface ConnectOptions extends ClientOptions {
  /** Runs after each update. */
  onUpdate?: (client: Client) => void;
  /** How long to go on trying after the server was last heard. 30 by default. */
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

/** Drives a client over a WebSocket, and connects again if that drops. */
export class Connection {
  /** Gives the last status when the match has ended, or fails with a `ConnectionError`. */
  readonly ended: Promise<ClientStatus>;
  private settle?: { resolve: (status: ClientStatus) => void; reject: (error: unknown) => void };
  private socket?: WebSocket;
  private readonly ticker = setInterval(() => { this.pump(); }, updateEveryMs);
  private retry?: ReturnType<typeof setTimeout>;
  private retryMs = firstRetryMs;
  private heard = false;
  private lastHeardMs = performance.now();

  /** @internal */
  constructor(
    readonly client: Client, private url: string, private options: ConnectOptions,
    private Socket: typeof WebSocket,
  ) {
    this.ended = new Promise((resolve, reject) => { this.settle = { resolve, reject }; });
    // A caller that has closed the connection need not wait for it.
    this.ended.catch(() => undefined);
    try {
      this.dial();
    } catch (error) {
      this.stop()?.reject(error);
    }
  }

  /** Drops the connection. The car drives on, unless `client.leave()` came first. */
  close(): void {
    this.pump();
    this.stop()?.reject(new ConnectionError('closed', 'the connection was closed'));
  }

  private dial(): void {
    const socket = this.socket = new this.Socket(this.url);
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => { this.pump(); };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.heard = true;
      this.lastHeardMs = performance.now();
      this.retryMs = firstRetryMs;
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
  }

  private dropped(): void {
    this.hangUp();
    if (!this.heard) {
      this.stop()?.reject(new ConnectionError('connection', `could not connect to ${this.url}`));
    } else if (this.settle && this.client.reconnect()) {
      this.retry = setTimeout(() => { this.dial(); }, this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, longestRetryMs);
    }
  }

  private pump(): void {
    if (!this.settle) return;
    const { client, socket } = this;
    try {
      client.update(performance.now() / 1000);
      this.options.onUpdate?.(client);
      if (socket?.readyState === this.Socket.OPEN) {
        for (const bytes of client.takeOutput()) socket.send(bytes);
      }
      this.judge(client.status());
    } catch (error) {
      this.stop()?.reject(error);
    }
  }

  private judge(status: ClientStatus): void {
    const silentMs = performance.now() - this.lastHeardMs;
    const isOpen = this.socket?.readyState === this.Socket.OPEN;
    if (status.phase === 'ended') {
      this.stop()?.resolve(status);
    } else if (status.done) {
      this.stop()?.reject(new ConnectionError(status.refusal || 'connection', status.problem));
    } else if (isOpen && status.phase === 'racing' && silentMs > longestSilenceMs) {
      this.dropped();
    } else if (!isOpen && silentMs > 1000 * (this.options.patienceS ?? 30)) {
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
