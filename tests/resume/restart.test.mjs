import assert from 'node:assert/strict';
import {
  existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync,
} from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { test } from 'node:test';
import { scratchFolder, verify } from '../evidence/killings.mjs';
import { Run, listen, pitwall, stateHome, until } from '../fleet/harness.mjs';
import { Host, audit, webhookReceiver } from './hosts.mjs';

const longRace = { track: 'oval', seats: 1, bots: 1, laps: 50 };

function flipByte(path, at) {
  const bytes = readFileSync(path);
  bytes[at] ^= 1;
  writeFileSync(path, bytes);
}

test('Restarts', { concurrency: true }, (all) => Promise.all([
  all.test('A suspended race goes on, and its replay and its dispute show the pause', async (t) => {
    const hooks = await webhookReceiver(t);
    const host = await Host.open(t, { ...hooks.env, PITWALL_RESUME_COUNTDOWN_S: '0.5' });
    const match = await host.server.create({ seats: 2, bots: 1, rounds: 2, players: [{ player_id: 'ada' }] });
    const clients = [host.player(match.tickets[0]), host.player(match.spectator_ticket, `ws://${host.web}`)];
    await until(async () => (await host.server.show(match)).spectators === 1);
    await host.reaches(match, 60);
    assert.equal((await host.server.call('POST', '/v1/suspend')).status, 202);
    assert.equal(await host.server.ended, 0);
    await until(() => clients.every(({ err }) => err.includes('reconnecting')));
    await host.start();
    await until(async () => (await host.server.metrics()).pitwall_pause_seconds_count === 1);
    assert.equal(await host.stop('SIGUSR1'), 0);
    await host.start();

    const replay = host.path(`${match.id}.pwr`);
    const { verdict, pauses } = await audit(t, replay, clients);
    assert.deepEqual(pauses.map(({ cause }) => cause), ['suspend', 'suspend']);
    assert.match(clients[0].err, /reconnecting[^]*paused[^]*connected/);
    assert.deepEqual(verdict.results.map(({ away_s }) => away_s), [0, 0]);
    assert.deepEqual((await hooks.of(match)).map(({ state }) => state), ['finished']);
    const story = await new Run(t, pitwall, ['dispute', '--json', replay, '--player', 'ada']).json();
    assert.match(story.summary.join(' '), /stood still 2 times.*never dropped|never dropped.*stood still 2 times/);
    assert.equal(story.connection.filter(({ note }) => note === 'paused').length, 2);
    await until(() => !readdirSync(host.path('.open')).some((name) => name.startsWith(match.id)));
  }),

  all.test('A lobby, its tickets and its idempotency key outlive a kill, and no file holds a secret', async (t) => {
    const host = await Host.open(t);
    const order = (body) => host.server.call('POST', '/v1/matches', JSON.stringify(body), { 'Idempotency-Key': 'one' });
    const body = { track: 'sprint', seats: 2, pace: 'fast' };
    const match = await (await order(body)).json();
    const first = host.player(match.tickets[0]);
    await until(async () => (await host.server.show(match)).connected === 1);
    await host.server.metrics();
    await host.stop();
    const secrets = [...match.tickets.map((ticket) => ticket.split('.').at(-1)), 'sesame',
      readFileSync(join(stateHome, 'pitwall/tickets.key'), 'utf8').trim()];
    const names = readdirSync(host.folder, { recursive: true });
    for (const name of names.filter((each) => statSync(host.path(each)).isFile())) {
      for (const secret of secrets) assert(!readFileSync(host.path(name)).includes(secret), name);
    }
    await host.start();
    assert.deepEqual(await (await order(body)).json(), match);
    assert.equal((await order({ ...body, seats: 1 })).status, 409);
    await audit(t, host.path(`${match.id}.pwr`), [first, host.player(match.tickets[1])]);
    await host.stop();
    const torn = ['old', 'new'].map((name) => host.path('.orders', name));
    for (const path of torn) writeFileSync(path, '');
    for (const name of readdirSync(host.path('.orders'))) {
      if (name !== 'new') utimesSync(host.path('.orders', name), 1e9, 1e9);
    }
    await host.start();
    assert.deepEqual(await (await order(body)).json(), match);
    assert.deepEqual(torn.map(existsSync), [false, true]);
  }),

  all.test('An order whose match a kill left half written gets a new match when it is repeated', async (t) => {
    const host = await Host.open(t);
    const key = { 'Idempotency-Key': 'one' };
    const order = async () => (await host.server.call('POST', '/v1/matches', '{"track": "sprint"}', key)).json();
    const unborn = await order();
    await host.stop();
    rmSync(host.path('.open', `${unborn.id}.lobby`));
    await host.start();
    assert.equal((await host.server.show(await order())).state, 'lobby');
  }),

  all.test('The web port still knows the matches that it started, and no others', async (t) => {
    const host = await Host.open(t);
    const lobby = (method, path, body) => fetch(`http://${host.web}/lobby/matches${path}`, { method, body });
    const again = async ({ id }) => (await lobby('POST', `/${id}/again`)).json();
    const restart = async ({ id }) => {
      await until(() => existsSync(host.path('.lobby', id)));
      assert.equal(await host.stop('SIGUSR1'), 0);
      await host.start();
    };
    const ordered = await host.server.create({ seats: 2 });
    const first = await (await lobby('POST', '', '{"track": "oval", "seats": 2, "laps": 7, "friends": true}')).json();
    await restart(first);
    assert.equal((await lobby('GET', `/${ordered.id}`)).status, 404);
    host.player(first.ticket);
    await until(async () => (await host.server.show(first)).connected === 1);
    const key = JSON.stringify({ start_key: first.start_key });
    assert.equal((await lobby('POST', `/${first.id}/start`, key)).status, 202);
    await host.reaches(first, 1);
    const [rematch, same] = await Promise.all([again(first), again(first)]);
    assert.deepEqual([rematch.state, rematch.laps, same.id], ['lobby', 7, rematch.id]);
    await host.server.call('DELETE', `/v1/matches/${first.id}`);
    await until(async () => (await host.server.show(first)).state === 'aborted');
    await restart(rematch);
    assert.equal((await again(first)).id, rematch.id);
    assert.equal((await lobby('GET', `/${first.id}/replay`)).status, 200);
  }),

  all.test('Players without a ticket still meet in the lobby that a restart found', async (t) => {
    const host = await Host.open(t, {
      PITWALL_OPEN_TRACK: 'sprint', PITWALL_OPEN_SEATS: '3', PITWALL_OPEN_WAIT_S: '200',
    });
    const walkIn = () => new Run(t, pitwall, ['bot', '--connect', host.listen]);
    const seated = async () =>
      (await (await host.server.call('GET', '/v1/matches')).json()).matches.map(({ connected }) => connected);
    await fetch(`http://${host.web}/lobby/matches`, { method: 'POST', body: '{"track": "oval", "friends": true}' });
    walkIn();
    await until(async () => (await seated()).includes(1));
    assert.equal(await host.stop('SIGUSR1'), 0);
    await host.start();
    await until(async () => (await seated()).includes(1));
    walkIn();
    await until(async () => (await seated()).reduce((a, b) => a + b) === 2);
    assert.deepEqual(await seated(), [0, 2]);
  }),

  all.test('In a shared folder a match waits for its own server, and is reported if that stays away', async (t) => {
    const owner = await Host.open(t);
    const neighbour = await Host.open(t, { PITWALL_REPLAYS: owner.folder });
    const match = await owner.server.create({ seats: 2 });
    await Promise.all([owner.stop(), neighbour.stop()]);
    await neighbour.start();
    assert.equal((await neighbour.server.call('GET', `/v1/matches/${match.id}`)).status, 404);
    await neighbour.stop();
    await Promise.all([owner.start(), neighbour.start()]);
    assert.equal((await owner.server.show(match)).state, 'lobby');

    await neighbour.stop();
    await neighbour.start({ PITWALL_MAX_PAUSE_S: '0.2' });
    assert.equal(await owner.stop('SIGUSR1'), 0);
    assert.match(await until(async () => (await neighbour.server.show(match)).reason), /stood still/);
  }),

  ...['another', 'the same'].map((which) =>
    all.test(`A race follows its players to a server that was already running, at ${which} address`, async (t) => {
      let behind;
      const proxy = `127.0.0.1:${await listen(t, createServer((socket) =>
        pipeline(socket, connect(behind.listen.split(':')[1], '127.0.0.1'), socket, () => {})))}`;
      const env = which === 'the same' ? { PITWALL_PUBLIC_LISTEN: proxy } : {};
      const old = behind = await Host.open(t, env);
      const next = await Host.open(t, { ...env, PITWALL_REPLAYS: old.folder });
      const match = await old.server.create({ seats: 1, rounds: 2 });
      const player = old.player(match.tickets[0], proxy);
      await old.reaches(match, 30);
      behind = next;
      assert.equal(await old.stop('SIGUSR1'), 0);
      assert.equal((await audit(t, next.path(`${match.id}.pwr`), [player])).pauses.length, 1);
    })),

  all.test('The only server of a folder resumes its matches at a new address', async (t) => {
    const before = await Host.open(t);
    const match = await before.server.create({ seats: 2 });
    await before.stop();
    const after = await Host.open(t, { PITWALL_REPLAYS: before.folder });
    assert.equal((await after.server.show(match)).state, 'lobby');
  }),

  all.test('A server that does not trust a race leaves it for one that does', async (t) => {
    const host = await Host.open(t);
    const match = await host.server.create(longRace);
    await until(() => existsSync(host.path(`${match.id}.pwr`)));
    assert.equal(await host.stop('SIGUSR1'), 0);
    await host.start({ XDG_STATE_HOME: scratchFolder(t) });
    assert.equal((await host.server.metrics())['pitwall_snapshot_rejections_total{reason="config"}'], 1);
    await host.stop();
    await host.start();
    assert.equal((await host.server.show(match)).state, 'running');
  }),

  all.test('What cannot be resumed is sealed, reported and counted, each by its name', async (t) => {
    const hooks = await webhookReceiver(t);
    const host = await Host.open(t, hooks.env);
    const file = (match, kind) => host.path('.open', `${match.id}.${kind}`);
    const faults = [
      [/journal is damaged: the record at byte/, (match) => flipByte(file(match, 'inputs'), 40)],
      [/journal lacks frames or inputs that its replay has/, (match) => truncateSync(file(match, 'inputs'), 500)],
      [/went on without its journal/, (match) => rmSync(file(match, 'inputs'))],
      [/its own step has crashed the server twice/, (match) => writeFileSync(file(match, 'crashes'), '!!')],
    ];
    const matches = await Promise.all([...faults, 'sound'].map(() => host.server.create(longRace)));
    const sound = matches.at(-1);
    for (const match of matches) await host.reaches(match, 130);
    await host.stop();
    faults.forEach(([, spoil], i) => spoil(matches[i]));
    writeFileSync(file(sound, 'crashes'), '!');
    await host.start();
    for (const [i, [reason]] of faults.entries()) {
      const [event] = await hooks.of(matches[i]);
      assert.match(event.reason, reason);
      assert.deepEqual([event.state, event.durable], ['aborted', true]);
      const [verdict] = await verify(host.path(`${matches[i].id}.pwr`));
      assert.deepEqual([verdict.verdict, verdict.aborted], ['holds', event.reason]);
    }
    const metrics = await host.server.metrics();
    assert.deepEqual(['damaged', 'incomplete', 'crashed'].map((reason) =>
      metrics[`pitwall_snapshot_rejections_total{reason="${reason}"}`]), [1, 2, 1]);
    assert.equal(metrics['pitwall_resumed_matches_total{cause="crash"}'], 1);
    assert.equal((await host.server.show(sound)).state, 'running');
  }),

  all.test('A player is told why a match that stood still for too long is over', async (t) => {
    const host = await Host.open(t);
    const match = await host.server.create({ ...longRace, bots: 0 });
    const player = host.player(match.tickets[0]);
    await host.reaches(match, 50);
    await host.stop();
    await host.start({ PITWALL_MAX_PAUSE_S: '0.001' });
    assert.equal(await player.ended, 1);
    assert.match(player.err, /aborted: .*stood still for .* the limit is 0.001 s \(max_pause_s\)/);
    assert.equal((await host.server.metrics())['pitwall_snapshot_rejections_total{reason="expired"}'], 1);
  }),

  all.test('A server with another key for tickets resumes nothing', async (t) => {
    const host = await Host.open(t);
    const match = await host.server.create({ seats: 2 });
    await host.stop();
    await host.start({ XDG_STATE_HOME: scratchFolder(t) });
    assert.match((await host.server.show(match)).reason, /another key \(tickets.key/);
  }),
]));
