// Runs the real programs on loopback. `owner` is whatever has `after(task)`, such as a test.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const inTree = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const readTree = (path) => readFileSync(inTree(path), 'utf8');
export const pitwall = resolve(process.env.PITWALL ?? inTree('build/release/pitwall'));

// The programs of one test file share a state folder, which is never the user's.
export const stateHome = mkdtempSync(join(tmpdir(), 'pitwall-state-'));
process.env.XDG_STATE_HOME = stateHome;
process.on('exit', () => rmSync(stateHome, { recursive: true, force: true }));
/** All the variables that a program gets unless its test gives more. */
export const bareEnv = { PATH: process.env.PATH, XDG_STATE_HOME: stateHome };

/** Settings of a server that waits for its clients however busy the machine is. */
export const patient = {
  PITWALL_HANDSHAKE_TIMEOUT_S: '200',
  PITWALL_LOBBY_TIMEOUT_S: '200',
  PITWALL_LOAD_TIMEOUT_S: '200',
  PITWALL_FAST_TIMEOUT_S: '200',
  PITWALL_SILENCE_TIMEOUT_S: '200',
  PITWALL_PACED_FIRST: 'false',
};

/** Gives the first truthy value of `look`, or fails after two minutes. */
export async function until(look) {
  const limit = Date.now() + 120_000;
  for (;;) {
    const value = await look();
    if (value) return value;
    assert(Date.now() < limit, `waited in vain for ${look}`);
    await sleep(20);
  }
}

/** Runs `work` with an owner, outside a test. */
export async function owning(work) {
  const tasks = [];
  try {
    return await work({ after: (task) => tasks.unshift(task) });
  } finally {
    for (const task of tasks) await task();
  }
}

export async function listen(owner, server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  owner.after(() => {
    server.close();
    server.closeAllConnections?.();
  });
  return server.address().port;
}

export const freePort = () => owning((owner) => listen(owner, createServer()));

/** One run of a program, in a folder of its own, with only the given variables. */
export class Run {
  out = '';
  err = '';
  folder = mkdtempSync(join(tmpdir(), 'pitwall-'));

  constructor(owner, program, args, env = {}) {
    this.child = spawn(program, args, { cwd: this.folder, env: { ...bareEnv, ...env } });
    this.child.stdout.on('data', (bytes) => (this.out += bytes));
    this.child.stderr.on('data', (bytes) => (this.err += bytes));
    this.ended = once(this.child, 'close').then(([code, signal]) => (this.status = code ?? signal));
    owner.after(async () => {
      this.child.kill('SIGKILL');
      await this.ended;
      rmSync(this.folder, { recursive: true, force: true });
    });
  }

  async firstLine() {
    await until(() => this.out.includes('\n') || this.status !== undefined);
    assert(this.out, this.err);
    return JSON.parse(this.out.split('\n')[0]);
  }

  /** Waits for it to succeed, and gives stdout as one value. */
  async json() {
    assert.equal(await this.ended, 0, this.out + this.err);
    return JSON.parse(this.out);
  }
}

/** `pitwall serve`, with the short track `sprint`. `env` holds its settings. */
export class Server extends Run {
  static async start(owner, env = {}) {
    const any = '127.0.0.1:0';
    const server = new Server(owner, pitwall, ['serve'], {
      PITWALL_LISTEN: any,
      PITWALL_WEB: any,
      PITWALL_ADMIN: any,
      PITWALL_CONTENT: inTree('tests/protocol/content'),
      ...env,
    });
    const { listen, web, admin } = await server.firstLine();
    return Object.assign(server, { listen, web, admin, token: env.PITWALL_ADMIN_TOKEN });
  }

  call(method, path, body, more = {}) {
    const headers = this.token ? { ...more, Authorization: `Bearer ${this.token}` } : more;
    return fetch(`http://${this.admin}${path}`, { method, body, headers });
  }

  async create(order) {
    const response = await this.call('POST', '/v1/matches', JSON.stringify({ track: 'sprint', ...order }));
    const match = await response.json();
    assert.equal(response.status, 201, match.error);
    return match;
  }

  async show(match) {
    return (await this.call('GET', `/v1/matches/${match.id}`)).json();
  }

  /** By series, as the page spells it. */
  async metrics() {
    const page = await (await this.call('GET', '/metrics')).text();
    const samples = [...page.matchAll(/^([^#\s].*) (\S+)$/gm)];
    return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
  }
}

export function bot(owner, address, ticket, ...flags) {
  return new Run(owner, pitwall, ['bot', '--json', '--connect', address, '--ticket', ticket, ...flags]);
}
