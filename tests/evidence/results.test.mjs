import assert from 'node:assert/strict';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';

import { Run, bot, inTree, listen, pitwall, readTree, until } from '../fleet/harness.mjs';
import { User, finish, stop } from './users.mjs';

const sprint = inTree('tests/protocol/content/sprint.track.json');
const bySeat = (results) => [...results].sort((a, b) => a.seat - b.seat);
const ms = (seconds) => Math.round(seconds * 1000);
const hashOf = async (user, car) => (await user.run('bake', '--json', car, join(user.home, 'baked'))).lines[0].sha256;

function assertRoundsAddUp(results, rounds) {
  for (const { round_times_s: times, time_s: total } of results) {
    assert.equal(times.filter((time) => time > 0).length, rounds);
    assert.equal(times.reduce((sum, time) => sum + ms(time), 0), ms(total));
  }
}

test('A match has the same full results in the API, the webhook, the bot, the verdict and the folder', async (t) => {
  const me = new User(t);
  const impostor = join(me.home, 'control.car.json');
  writeFileSync(impostor, JSON.stringify({ ...JSON.parse(readTree('examples/plain.car.json')), name: 'control' }));
  const receiver = createServer();
  const hooked = once(receiver, 'request').then(([request, response]) => json(request).finally(() => response.end()));
  const server = await me.serve({
    PITWALL_FAST_TIMEOUT_S: '200',
    PITWALL_WEBHOOK_URL: `http://127.0.0.1:${await listen(t, receiver)}/`,
    PITWALL_WEBHOOK_SECRET: `whsec_${'A'.repeat(32)}`,
  });
  const match = await server.create({ seats: 2, bots: 1, rounds: 3, seed: 5, pace: 'fast' });
  const played = await new Run(t, pitwall,
    ['bot', '--json', '--connect', server.listen, '--ticket', match.tickets[0], '--car', impostor]).json();
  const status = await finish(server, match);
  const { results } = status;

  const [uploaded, builtIn] = bySeat(results);
  assert.equal(uploaded.car_sha256, await hashOf(me, impostor));
  assert.equal(builtIn.car_sha256, await hashOf(me, builtIn.car));
  assert.notEqual(uploaded.car_sha256, await hashOf(me, uploaded.car));
  assert.deepEqual(results.map((row) => row.grid_slot).sort(), [0, 1]);
  assert.deepEqual(results.map((row) => row.away_s), [0, 0]);
  assertRoundsAddUp(results, 3);
  assert.deepEqual((await hooked).data.results, results);
  assert.deepEqual(played.results, results);

  const replay = join(me.replays, `${match.id}.pwr`);
  const [verdict] = (await me.run('verify', '--json', replay)).lines;
  assert.deepEqual(verdict.results, results);
  assert.deepEqual([verdict.track, verdict.laps, verdict.rounds, verdict.seed], ['sprint', 1, 3, 5]);
  assert.match(verdict.track_sha256, /^[0-9a-f]{64}$/);
  assert.equal(verdict.track_sha256, status.track_sha256);
  assert.deepEqual(verdict.cars, bySeat(results).map(({ seat, car, car_sha256 }) => ({ seat, car, car_sha256 })));
  const { out } = await me.run('verify', replay);
  for (const word of ['sprint', 'seed 5', uploaded.car_sha256.slice(0, 16)]) assert(out.includes(word), word);

  await stop(server);
  assert.deepEqual((await (await me.serve()).show(match)).results, results);
});

test("A round's time is that of a race which ends with that round", async (t) => {
  const me = new User(t);
  const race = async (rounds) => bySeat((await me.run('race', '--json', '--track', sprint, '--cars', 'speed,heavy',
    '--rounds', String(rounds))).lines[0].results);
  const [one, three] = [await race(1), await race(3)];
  // The last car home ends the round in the same step, so no standing ever shows its time.
  assert.deepEqual(three.map((row) => row.round_times_s[0]), one.map((row) => row.time_s));
  assertRoundsAddUp(three, 3);
});

test('Results say how long each player was away', async (t) => {
  const me = new User(t);
  const server = await me.serve({ PITWALL_SILENCE_TIMEOUT_S: '200', PITWALL_LOAD_TIMEOUT_S: '200' });
  const match = await server.create({ track: 'oval', laps: 99, seats: 3, bots: 1 });
  const [leaver] = match.tickets.slice(0, 2).map((ticket) => bot(t, server.listen, ticket));
  const when = (look) => until(async () => {
    const status = await server.show(match);
    return look(status) && status;
  });
  const before = await when(({ frame }) => frame > 0);
  leaver.child.kill('SIGKILL');
  await when(({ connected }) => connected === 1);
  // A status counts the frames that have been simulated, and the drop fell on one that was open.
  const closed = (await server.metrics()).pitwall_tick_lateness_seconds_count;
  await when(({ frame }) => frame >= closed + 30);
  const { frame, results } = await (await server.call('DELETE', `/v1/matches/${match.id}`)).json();

  const [gone, stayed, serverBot] = bySeat(results).map((row) => Math.round(row.away_s * 60));
  assert(gone >= frame - closed && gone <= frame - before.frame, `${gone} of ${frame} frames`);
  assert.deepEqual([stayed, serverBot], [0, 0]);
  assert.deepEqual(results.map((row) => row.round_times_s), [[null], [null], [null]]);
  assert.deepEqual((await me.run('verify', '--json', me.replays)).lines[0].results, results);
});

test('A match that release 0.1.0 recorded is served with full results', async (t) => {
  const me = new User(t);
  const stored = (name) => inTree(`tests/compatibility/0.1.0/${name}`);
  for (const folder of [me.state(), me.replays]) mkdirSync(folder, { recursive: true });
  copyFileSync(stored('signing.key.pub'), me.state('trusted_keys'));
  const [verdict] = (await me.run('verify', '--json', stored('physics-1.pwr'))).lines;
  assert.equal(verdict.verdict, 'holds');
  assertRoundsAddUp(verdict.results.filter((row) => !row.round_times_s.includes(null)), 2);
  copyFileSync(stored('physics-1.pwr'), join(me.replays, `${verdict.match}.pwr`));
  assert.deepEqual((await (await me.serve()).show({ id: verdict.match })).results, verdict.results);
});
