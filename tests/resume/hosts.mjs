// Servers that keep their ports and their disk from one start to the next.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createServer as createTcpServer } from 'node:net';
import { scratchFolder, verify } from '../evidence/killings.mjs';
import { Run, Server, bot, inTree, listen, owning, pitwall, until } from '../fleet/harness.mjs';

let nextPort = randomInt(12_000, 31_000);

/** Below those that the system hands out, and given once, so that nothing takes it while its server is down. */
async function lastingAddress() {
  for (;;) {
    const port = await owning((owner) => listen(owner, createTcpServer(), nextPort++)).catch(() => 0);
    if (port) return `127.0.0.1:${port}`;
  }
}

/** The webhooks that have come, by match. */
export async function webhookReceiver(owner) {
  const events = new Map();
  const port = await listen(owner, createServer((request, response) => {
    let body = '';
    request.on('data', (bytes) => (body += bytes));
    request.on('end', () => {
      const { data } = JSON.parse(body);
      events.set(data.id, [...(events.get(data.id) ?? []), data]);
      response.end();
    });
  }));
  const env = { PITWALL_WEBHOOK_URL: `http://127.0.0.1:${port}/`, PITWALL_WEBHOOK_SECRET: `whsec_${'A'.repeat(32)}` };
  return { events, env, of: (match) => until(() => events.get(match.id)) };
}

export class Host {
  static async open(owner, env = {}) {
    const [game, web, admin] = [await lastingAddress(), await lastingAddress(), await lastingAddress()];
    const host = Object.assign(new Host(), { owner, listen: game, web, url: `http://${admin}` });
    host.folder = env.PITWALL_REPLAYS ?? scratchFolder(owner);
    // However loaded the machine is, the race waits for its players and keeps its seat.
    host.env = {
      PITWALL_LISTEN: game,
      PITWALL_WEB: web,
      PITWALL_ADMIN: admin,
      PITWALL_REPLAYS: host.folder,
      PITWALL_CONTENT: inTree('tests/protocol/content'),
      PITWALL_ADMIN_TOKEN: 'sesame',
      PITWALL_PACED_FIRST: 'false',
      PITWALL_DISK_TIMEOUT_S: '100',
      PITWALL_MAX_TICK_LOAD: '0',
      PITWALL_MAX_SIMULATION_LAG_S: '60',
      PITWALL_RESUME_WAIT_S: '60',
      PITWALL_RESUME_COUNTDOWN_S: '0.1',
      ...env,
    };
    await host.start();
    return host;
  }

  async start(env = {}) {
    const began = performance.now();
    this.server = await Server.start(this.owner, { ...this.env, ...env });
    this.startMs = performance.now() - began;
    return this.server;
  }

  /** Starts it without waiting until it serves. */
  spawn() {
    this.server = new Run(this.owner, pitwall, ['serve'], this.env);
  }

  stop(signal = 'SIGKILL') {
    this.server.child.kill(signal);
    return this.server.ended;
  }

  path = (...parts) => join(this.folder, ...parts);
  move = (match, to) => this.server.call('POST', `/v1/matches/${match.id}/move`, JSON.stringify({ to: to.url ?? to }));
  reaches = (match, frame) => until(async () => (await this.server.show(match)).frame >= frame);

  /** A bot that keeps its receipts. */
  player(ticket, address = this.listen, ...flags) {
    const player = bot(this.owner, address, ticket, '--receipts', 'receipts', ...flags);
    return Object.assign(player, { receipts: join(player.folder, 'receipts') });
  }
}

/** Holds a match's replay to all that these players saw and were given, and gives what it says. */
export async function audit(owner, replay, players) {
  const reports = [];
  for (const player of players) reports.push(await player.json());
  const given = players.filter((_, i) => reports[i].network.inputs > 0)
    .flatMap(({ receipts }) => ['--receipts', receipts]);
  const [verdict] = await verify(replay, ...given);
  assert.equal(verdict.verdict, 'holds', `${replay}: ${verdict.reason}`);
  assert.equal(verdict.aborted, undefined);
  const recorded = await new Run(owner, pitwall, ['inspect', '--json', replay]).json();
  let presses = 0;
  for (const { seat, hash, desyncs, network } of reports) {
    assert.deepEqual([hash, desyncs], [verdict.hash, 0], replay);
    if (seat === null) continue;
    const ran = recorded.inputs.filter((input) => input.seat === seat && 'arrived_frame' in input).length;
    // Inputs run in order, so a lost one would stay unanswered. Only the end may leave any so.
    assert(network.unanswered_frames < 120, `${replay}: seat ${seat} lost an input`);
    assert(ran <= network.sent_inputs && ran >= network.inputs, `${replay}: seat ${seat} has ${ran} inputs`);
    if (network.unanswered_frames === 0) assert.equal(ran + network.refused_inputs, network.sent_inputs, replay);
    presses += ran;
  }
  return { verdict, presses, pauses: recorded.pauses, reports };
}
