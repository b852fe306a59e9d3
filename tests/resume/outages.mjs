// Two servers with networked players, which are killed at seeded moments and started again.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../fleet/harness.mjs';
import { Host, audit, webhookReceiver } from './hosts.mjs';

export class Outages {
  matches = [];
  figures = { kills: 0, racing: 0, resuming: 0, moving: 0, ordering: 0 };
  draws = 0;

  /** `atOnce` is how many matches it keeps going. */
  static async open(owner, seed, atOnce) {
    const hooks = await webhookReceiver(owner);
    const hosts = [await Host.open(owner, hooks.env), await Host.open(owner, hooks.env)];
    return Object.assign(new Outages(), { owner, seed, atOnce, hooks, hosts });
  }

  /** From 0 to 1. */
  draw() {
    return createHash('sha256').update(`${this.seed} ${this.draws++}`).digest().readUInt32LE() / 2 ** 32;
  }

  pick(list) {
    return list[Math.floor(this.draw() * list.length)];
  }

  order(host, key) {
    const order = { track: 'sprint', seats: 3, bots: 1, rounds: 2, seed: key };
    return host.server.call('POST', '/v1/matches', JSON.stringify(order), { 'Idempotency-Key': `order-${key}` });
  }

  /** Its players come one at each turn, so that kills find it in its lobby too. */
  async create(host) {
    const response = await this.order(host, this.matches.length);
    assert.equal(response.status, 201);
    this.matches.push({ ...(await response.json()), host, players: [] });
  }

  /** One that was never let in starts again, as a game's launcher would. */
  seat(match) {
    const free = match.players.findIndex(({ status }) => status === 2);
    const seat = free >= 0 ? free : match.players.length;
    if (free >= 0) assert.match(match.players[seat].err, /connect/);
    if (seat < match.tickets.length) match.players[seat] = match.host.player(match.tickets[seat]);
  }

  live = () => this.matches.filter(({ id }) => !this.hooks.events.has(id));

  async kill(host, kind) {
    await host.stop();
    this.figures.kills++;
    this.figures[kind]++;
  }

  async whileRacing(host) {
    await this.kill(host, 'racing');
    await host.start();
  }

  async whileResuming(host) {
    await this.kill(host, 'racing');
    host.spawn();
    await sleep((0.5 + 0.8 * this.draw()) * host.startMs);
    await this.kill(host, 'resuming');
    await host.start();
  }

  async whileOrdering(host) {
    const answer = this.order(host, this.matches.length).then((response) => response.json()).catch(() => undefined);
    await sleep(this.draw() * 40);
    await this.kill(host, 'ordering');
    await host.start();
    await this.create(host);
    const first = await answer;
    if (first) assert.deepEqual(this.matches.at(-1).tickets, first.tickets);
  }

  /** One move is timed, and then either server dies at some point of the next. */
  async whileMoving(victim) {
    const moveOne = async () => {
      const match = this.pick(this.live()) ?? this.matches[0];
      await Promise.all(this.hosts.map((from, i) => from.move(match, this.hosts[1 - i]).catch(() => undefined)));
    };
    const began = performance.now();
    await moveOne();
    const tookMs = performance.now() - began;
    const moving = moveOne();
    await sleep(this.draw() * 1.2 * tookMs);
    await this.kill(victim, 'moving');
    await victim.start();
    await moving;
  }

  async run(kills) {
    const kinds = [this.whileRacing, this.whileMoving, this.whileResuming, this.whileMoving, this.whileOrdering];
    for (let turn = 0; this.figures.kills < kills; turn++) {
      while (this.live().length < this.atOnce) await this.create(this.pick(this.hosts));
      for (const match of this.live()) this.seat(match);
      await sleep(100 + 1200 * this.draw());
      const isCrowded = this.live().length > this.atOnce + 1;
      const kind = kinds[turn % kinds.length];
      await (kind === this.whileOrdering && isCrowded ? this.whileRacing : kind).call(this, this.pick(this.hosts));
    }
  }

  async audit() {
    await until(() => {
      for (const match of this.live()) this.seat(match);
      return this.live().length === 0;
    });
    const totals = { matches: this.matches.length, presses: 0, receipts: 0, pauses: 0, moves: 0 };
    for (const { id, players } of this.matches) {
      const places = () => this.hosts.map((host) => host.path(`${id}.pwr`)).filter(existsSync);
      await until(() => places().length === 1);
      // A kill may repeat a webhook, but never change it.
      const endings = this.hooks.events.get(id);
      for (const { state, reason } of endings) assert.equal(state, 'finished', `${id}: ${reason}`);
      const { verdict, presses, pauses } = await audit(this.owner, places()[0], players);
      for (const { hash } of endings) assert.equal(hash, verdict.hash);
      totals.presses += presses;
      totals.receipts += verdict.receipts ?? 0;
      totals.pauses += pauses.length;
      totals.moves += pauses.filter(({ cause }) => cause === 'move').length;
    }
    // Only a kill before an order's 201 may leave a match that nobody was given.
    const unborn = [...this.hooks.events].filter(([id]) => !this.matches.some((match) => match.id === id));
    assert(unborn.length <= this.figures.ordering);
    for (const [id, [{ state }]] of unborn) {
      assert.deepEqual([state, this.hosts.some((host) => existsSync(host.path(`${id}.pwr`)))], ['aborted', false]);
    }
    for (const { server } of this.hosts) {
      const { matches } = await (await server.call('GET', '/v1/matches?state=lobby')).json();
      assert.deepEqual(matches, [], 'an order made two matches');
    }
    return { ...this.figures, ...totals };
  }
}
