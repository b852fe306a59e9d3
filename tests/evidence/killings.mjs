// Kills a busy server that resumes no match, again and again, and holds its folder to all that it ever announced.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Run, Server, bot, listen, owning, pitwall, stateHome, until } from '../fleet/harness.mjs';

const isOver = (status) => status.state === 'finished' || status.state === 'aborted';

/** From 0 to 1, the same for the same words. */
const draw = (...words) => createHash('sha256').update(words.join()).digest().readUInt32LE() / 2 ** 32;

export function scratchFolder(owner) {
  const folder = mkdtempSync(join(tmpdir(), 'pitwall-'));
  owner.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A line for each file. */
export const verify = (...args) =>
  owning(async (owner) => {
    const run = new Run(owner, pitwall, ['verify', '--json', ...args]);
    await run.ended;
    return run.out.trim().split('\n').map((line) => JSON.parse(line));
  });

export class Killings {
  /** By match: its ending, as anybody outside first heard it. */
  announced = new Map();
  hooked = new Set();
  figures = { kills: 0, mostFramesLost: 0 };

  async open(owner) {
    this.folder = scratchFolder(owner);
    const receiver = createServer((request, response) => {
      let body = '';
      request.on('data', (bytes) => (body += bytes));
      request.on('end', () => {
        const { data } = JSON.parse(body);
        this.hear(data);
        this.hooked.add(data.id);
        response.end();
      });
    });
    this.env = {
      PITWALL_REPLAYS: this.folder,
      PITWALL_PACED_FIRST: 'false',
      PITWALL_DISK_TIMEOUT_S: '100',
      PITWALL_MAX_TICK_LOAD: '0',
      PITWALL_MAX_PAUSE_S: '0',
      PITWALL_WEBHOOK_URL: `http://127.0.0.1:${await listen(owner, receiver)}/`,
      PITWALL_WEBHOOK_SECRET: `whsec_${'A'.repeat(32)}`,
    };
    this.key = ['--key', join(stateHome, 'pitwall/signing.key.pub')];
    return this;
  }

  replay(id) {
    return join(this.folder, `${id}.pwr`);
  }

  hear({ id, state, hash }) {
    if (!this.announced.has(id)) this.announced.set(id, { state, hash });
    assert.deepEqual(this.announced.get(id), { state, hash }, `match ${id} has two endings`);
  }

  /** Short matches, each begun as the last ends, until the server dies. */
  async churn(owner, server, withPlayer) {
    for (;;) {
      const match = await server.create({ seats: 1, bots: withPlayer ? 0 : 1, pace: 'fast' });
      const player = withPlayer && bot(owner, server.listen, match.tickets[0], '--rejoin-s', '0');
      if (player) {
        player.ended.then(async (code) => {
          if (code === 0) this.hear({ id: match.id, state: 'finished', hash: (await player.json()).hash });
        });
      }
      let status;
      while (!isOver((status = await server.show(match)))) await sleep(2);
      this.hear(status);
    }
  }

  /** One life of the server, which ends `afterMs` into a paced race. `churners` says which churns have a player. */
  async live(afterMs, churners = [false, true]) {
    await owning(async (owner) => {
      const server = await Server.start(owner, this.env);
      await this.checkRecovery(server);
      const paced = await server.create({ track: 'oval', seats: 2, bots: 2, laps: 9 });
      await until(() => existsSync(this.replay(paced.id)));
      let killed = false;
      const churning = churners.map((withPlayer) =>
        this.churn(owner, server, withPlayer).catch((error) => assert(killed && error instanceof TypeError, error)),
      );
      await sleep(afterMs);
      const { frame } = await server.show(paced);
      killed = server.child.kill('SIGKILL');
      await Promise.all([server.ended, ...churning]);
      const [left] = await verify(this.replay(paced.id), ...this.key);
      assert.equal(left.verdict, 'incomplete', left.reason);
      assert(left.signer_checked);
      this.figures.kills++;
      this.figures.mostFramesLost = Math.max(this.figures.mostFramesLost, frame - left.frames);
      this.cutShort = { id: paced.id, frames: left.frames };
    });
  }

  /** A life that may end before or while the server recovers. */
  async stumble(afterMs) {
    await owning(async (owner) => {
      const any = '127.0.0.1:0';
      new Run(owner, pitwall, ['serve', '--listen', any, '--web', any, '--admin', any], this.env);
      await sleep(afterMs);
    });
    this.figures.kills++;
  }

  async checkRecovery(server) {
    if (!this.cutShort) return;
    const status = await server.show(this.cutShort);
    assert.equal(status.state, 'aborted');
    assert.equal(status.frame, this.cutShort.frames);
    assert.equal(status.durable, true);
    this.hear(status);
  }

  async kill(count, seed) {
    for (let i = 1; i <= count; i++) {
      await (i % 4 === 0 ? this.stumble(60 * draw(seed, i)) : this.live(1500 * draw(seed, i)));
    }
  }

  async audit(owner) {
    const server = await Server.start(owner, this.env);
    await this.checkRecovery(server);
    const replays = new Map((await verify(this.folder, ...this.key)).map((each) => [each.match, each]));
    await until(() => [...replays.keys(), ...this.announced.keys()].every((id) => this.hooked.has(id)));
    for (const each of replays.values()) assert.equal(each.verdict, 'holds', `${each.file}: ${each.reason}`);
    let finished = 0;
    for (const [id, { state, hash }] of this.announced) {
      if (hash === undefined) continue; // It died in its lobby.
      assert.equal(replays.get(id)?.hash, hash, `the result of match ${id} is lost`);
      assert.equal(replays.get(id).aborted === undefined, state === 'finished');
      this.hear(await server.show({ id }));
      if (state === 'finished') finished++;
    }
    const sealed = [...replays.values()].filter((each) => each.recovered).length;
    return { ...this.figures, finished, sealed, replays: replays.size };
  }
}
