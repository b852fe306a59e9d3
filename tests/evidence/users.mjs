// People who each have a state folder of their own, and so trust different keys.
import { join } from 'node:path';

import { Run, Server, pitwall, until } from '../fleet/harness.mjs';
import { scratchFolder } from './killings.mjs';

export class User {
  constructor(owner) {
    this.owner = owner;
    this.home = scratchFolder(owner);
    this.env = { XDG_STATE_HOME: join(this.home, 'state') };
    this.replays = join(this.home, 'replays');
  }

  /** @param {string} name */
  state(name = '') {
    return join(this.home, 'state/pitwall', name);
  }

  /** Gives the exit `status`, the text, and each line as a value if `args` has `--json`. */
  async run(...args) {
    const run = new Run(this.owner, pitwall, args, this.env);
    const status = await run.ended;
    const lines = args.includes('--json') ? run.out.trim().split('\n').map((line) => JSON.parse(line)) : [];
    return { status, out: run.out, err: run.err, lines };
  }

  /** @returns {Promise<[string, number]>} The first verdict, and the exit status. */
  async verify(...args) {
    const { status, lines } = await this.run('verify', '--json', ...args);
    return [lines[0].verdict, status];
  }

  serve(env = {}) {
    const settings = { PITWALL_REPLAYS: this.replays, PITWALL_PACED_FIRST: 'false', ...env };
    return Server.start(this.owner, { ...this.env, ...settings });
  }

  /** Serves one match between bots and stops. Gives its last status, with its `replay` and the server's `key`. */
  async record(env = {}, order = {}) {
    const server = await this.serve(env);
    const status = await finish(server, await server.create({ seats: 1, bots: 1, pace: 'fast', ...order }));
    const key = await (await server.call('GET', '/v1/key')).json();
    await stop(server);
    return { ...status, key, replay: join(env.PITWALL_REPLAYS ?? this.replays, `${status.id}.pwr`) };
  }
}

/** Waits for the match to end, and gives its status. */
export const finish = (server, match) =>
  until(async () => {
    const status = await server.show(match);
    return status.hash && status;
  });

export async function stop(server) {
  server.child.kill('SIGTERM');
  await server.ended;
}
