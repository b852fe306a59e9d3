// A race on a server. This file is all that a client needs of the package to play one.
import { connect } from 'pitwall';
import type { Client, ClientOptions, ClientStatus, Connection, Frame, Race, Skill } from 'pitwall';

import type { Drive, Moment } from './drive.js';

export function holdUpText({ connection, resumesInS }: ClientStatus): string | undefined {
  if (connection === 'reconnecting') return 'Reconnecting…';
  if (connection !== 'paused') return undefined;
  return resumesInS === null ? 'Paused: waiting for the other players' : `Paused: going on in ${Math.ceil(resumesInS)}`;
}

/** The signal gives up the seat. */
export async function joinMatch(
  options: ClientOptions, signal: AbortSignal, onUpdate: (client: Client) => void,
): Promise<Connection> {
  const url = new URL('play', location.href);
  url.protocol = url.protocol.replace('http', 'ws');
  const connection = await connect(url, {
    ...options,
    onUpdate: (client) => {
      if (!signal.aborted) onUpdate(client);
    },
  });
  // The connection ends by itself, once a server has been told.
  const leave = () => { connection.client.leave(); };
  if (signal.aborted) leave();
  signal.addEventListener('abort', leave);
  return connection;
}

export class OnlineDrive implements Drive {
  readonly seat: number | null;
  private from: Frame;
  private to: Frame;

  /** `race` is the predicted one, in which a press shows before the server has heard of it. */
  constructor(private client: Client, readonly race: Race) {
    this.seat = client.status().seat;
    this.from = this.to = race.frame();
  }

  advance(nowMs: number): Moment {
    const { client } = this;
    // The connection's own timer may be several milliseconds old.
    client.update(nowMs / 1000);
    const status = client.status();
    const latest = this.race.frame();
    if (latest.state.frame !== this.to.state.frame) this.from = this.to;
    this.to = latest;
    const { from, to } = this;
    // A slow display skips frames, and a still race has nothing to blend.
    const gap = to.state.frame - from.state.frame;
    const holdUp = holdUpText(status);
    const share = gap > 0 && !status.done && holdUp === undefined ? (gap - 1 + status.blend) / gap : 1;
    return { from, to, share, holdUp, inputs: client.takeInputs(), events: client.takeEvents() };
  }

  press(skill: Skill): void {
    this.client.press(skill);
  }

  release(skill: Skill): void {
    this.client.release(skill);
  }
}
