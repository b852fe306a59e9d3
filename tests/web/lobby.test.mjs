import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inTree, readTree, Server, until } from '../fleet/harness.mjs';
import { bake, enter, packageUrl, patient, scratch } from './harness.mjs';

const { Replay } = await import(packageUrl);
const kit = JSON.parse(readTree('server/content/builtin/kit.car.json'));
const own = { ...kit, name: 'mine' };
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

function ask(server, method, path, body, headers) {
  const text = typeof body === 'object' ? JSON.stringify(body) : body;
  return fetch(`http://${server.web}/lobby${path}`, { method, body: text, headers });
}

async function answer(status, ...request) {
  const response = await ask(...request);
  const json = await response.json();
  assert.equal(response.status, status, JSON.stringify(json));
  return json;
}

const enterLobby = (t, server, options) => enter(t, `ws://${server.web}/play`, { predict: false, ...options });
const seated = (connection) => until(() => connection.client.status().seat !== null);

async function assertRefused(t, server, options, reason, message = /./) {
  await assert.rejects((await enterLobby(t, server, options)).ended, { reason, message });
}

test('an open lobby', async (t) => {
  const server = await Server.start(t, patient);
  const folder = scratch(t);
  writeFileSync(join(folder, 'own.car.json'), JSON.stringify(own));
  const ownBaked = await bake(folder, 'own.car.json');
  const check = (car, rules = 'battle', status = 200) => answer(status, server, 'POST', `/rules/${rules}/check`, car);

  await t.test('lists what there is, and serves it baked', async () => {
    const { open, tracks, cars, catalogue } = await answer(200, server, 'GET', '');
    assert(open);
    const rulesOf = Object.fromEntries(tracks.map(({ name, rules }) => [name, rules]));
    assert.deepEqual([rulesOf.sprint, rulesOf.oval, rulesOf.circuit], ['battle', 'battle', 'classic']);
    assert.deepEqual(cars.find(({ name }) => name === 'heavy').legal_in, ['battle', 'open']);
    assert.deepEqual(catalogue.motors.map(({ name }) => name), ['stock', 'torque', 'light', 'hyper', 'sprint']);
    const track = await (await ask(server, 'GET', '/tracks/%73print')).arrayBuffer();
    assert.deepEqual(Buffer.from(track), await bake(folder, inTree('tests/protocol/content/sprint.track.json')));
    await answer(404, server, 'GET', '/tracks/..%2Fcontent%2Fsprint');
    await answer(405, server, 'DELETE', '/matches');
  });

  await t.test('bakes a car, and holds it to a class', async () => {
    const legal = await check(own, 'classic');
    assert.equal(legal.refusal, null);
    assert.deepEqual(Buffer.from(legal.baked, 'base64'), ownBaked);
    assert.equal(legal.figures.width.max, 0.105);

    const quick = await check({ choices: { motor: 'light', gear_ratio: 4 } });
    assert(quick.figures.top_speed_mps.value > quick.figures.top_speed_mps.max);
    assert.match(quick.refusal, /parts\[motor\].*the class of "battle"/);
    assert(quick.baked);
    const speed = JSON.parse(readTree('server/content/builtin/speed.car.json'));
    assert((await check(speed)).figures.motor_budget.value <= 1);
    speed.parts.find(({ type }) => type === 'motor').drive_impulse_ns *= 2;
    const greedy = await check(speed);
    assert(greedy.figures.motor_budget.value > 1);
    assert.match(greedy.refusal, /drive_impulse_ns/);
    const wild = await check({ choices: { motor: 'sprint', gear_ratio: 2 } });
    assert.match(wild.refusal, /a race allows/);
    assert.equal(wild.baked, undefined);

    assert.match((await check({ choices: { motor: 'warp' } }, 'battle', 400)).error, /choices\.motor/);
    assert.match((await check({ parts: Array(300).fill({}) }, 'battle', 400)).error, /far more parts/);
    await check(' '.repeat(256 * 1024 + 1), 'battle', 413);
    await check(own, 'light', 404);
  });

  await t.test('opens no file that a car names', async () => {
    const mesh = inTree('tests/compatibility/sources/ramp.glb');
    const part = { name: 'wing', type: 'body', shapes: [{ box: [0.01, 0.01, 0.01] }] };
    for (const named of [{ look: mesh }, { shapes: [{ mesh }] }]) {
      const car = { ...own, parts: [{ ...part, ...named }] };
      assert.match((await check(car, 'battle', 400)).error, /only a file on disk/);
      await assertRefused(t, server, { car: JSON.stringify(car) }, 'car', /only a file on disk/);
    }
  });

  await t.test('refuses a car as JSON for what it refuses a baked one for', async () => {
    await assertRefused(t, server, { car: '{"choices": {"motor": "light"}}' }, 'car', /the class of "battle"/);
    await assertRefused(t, server, { car: '{"choices": ' }, 'car', /line 1/);
    await assertRefused(t, server, { car: `{${' '.repeat(256 * 1024)}}` }, 'car', /the limit is 262144/);
  });

  await t.test('holds the look of a car in an order to the same bounds', async () => {
    const wing = { name: 'wing', type: 'body', shapes: [{ box: [0.01, 0.01, 0.01] }], look: [{ sphere: 1 }] };
    const players = [{ car: { ...own, parts: [wing] } }, {}];
    const response = await server.call('POST', '/v1/matches', JSON.stringify({ track: 'sprint', players }));
    assert.match((await response.json()).error, /players\[0\]\.car.*reaches more than 50 mm/);
  });

  await t.test('takes a seat\'s fixed car as JSON, and no other', async () => {
    const { tickets: [ticket] } = await server.create({ players: [{ car: own }, {}] });
    await assertRefused(t, server, { ticket, car: JSON.stringify(kit) }, 'car', /must race the car "mine"/);
    await seated(await enterLobby(t, server, { ticket, car: `\uFEFF// Mine\r\n${JSON.stringify(own)}` }));
  });

  await t.test('races friends who join by its ticket, and gives their replay and one rematch', async () => {
    const match = await answer(201, server, 'POST', '/matches', { track: 'sprint', seats: 3, friends: true });
    const path = `/matches/${match.id}`;
    const { tracks } = await answer(200, server, 'GET', '');
    assert.equal(tracks.find((track) => track.sha256 === match.track_sha256).name, 'sprint');
    const start = (status, key) => answer(status, server, 'POST', `${path}/start`, { start_key: key });
    assert.equal((await start(202, match.start_key)).state, 'lobby');
    const players = await Promise.all([JSON.stringify(own), 'speed'].map(
      (car) => enterLobby(t, server, { ticket: match.ticket, car })));
    await Promise.all(players.map(seated));
    await answer(409, server, 'GET', `${path}/replay`);
    for (const key of [undefined, '', match.ticket]) await start(403, key);
    const { state, start_key: shown } = await answer(200, server, 'GET', path);
    assert.deepEqual([state, shown], ['lobby', undefined]);
    await start(202, match.start_key);
    await until(() => players[0].client.status().phase === 'racing');
    await assertRefused(t, server, { ticket: match.ticket }, 'full');
    const [{ seat, endHash }] = await Promise.all(players.map(({ ended }) => ended));

    const { lineup } = await answer(200, server, 'GET', path);
    assert.deepEqual(lineup.map(({ bot }) => bot), [false, false, true]);
    assert.equal(lineup[seat].car_sha256, sha256(ownBaked));
    const file = new Uint8Array(await (await ask(server, 'GET', `${path}/replay`)).arrayBuffer());
    const keys = [(await answer(200, server, 'GET', '')).public_key];
    const { verdict, hash } = (await Replay.open(file, { keys })).verify();
    assert.deepEqual([verdict, hash], ['holds', endHash]);

    const rematch = await answer(201, server, 'POST', `${path}/again`);
    assert.notEqual(rematch.id, match.id);
    const same = await answer(200, server, 'POST', `${path}/again`);
    assert.deepEqual([same.id, same.start_key], [rematch.id, undefined]);
    await answer(403, server, 'POST', `/matches/${rematch.id}/start`, { start_key: match.start_key });
    await answer(202, server, 'POST', `/matches/${rematch.id}/start`, { start_key: rematch.start_key });
  });

  await t.test('knows no match of the admin port', async () => {
    const match = await server.create({ seats: 2 });
    await assertRefused(t, server, { ticket: `join.${match.id}` }, 'full');
    await answer(404, server, 'POST', `/matches/${match.id}/start`);
    await server.call('DELETE', `/v1/matches/${match.id}`);
    for (const tail of ['', '/replay']) await answer(404, server, 'GET', `/matches/${match.id}${tail}`);
    await answer(404, server, 'POST', `/matches/${match.id}/again`);
  });

  await t.test('takes orders from no foreign page, and only within its limits', async () => {
    const order = (status, body, headers) => answer(status, server, 'POST', '/matches', body, headers);
    await order(403, { track: 'sprint' }, { Origin: 'https://elsewhere.example' });
    await order(413, { track: 'sprint'.repeat(200) });
    assert.match((await order(400, { track: { route: [] } })).error, /track/);
    assert.match((await order(400, { track: 'sprint', laps: 11 })).error, /laps/);
    assert.match((await order(400, { track: 'sprint', pace: 'fast' })).error, /pace/);
    // However slowly they are answered, the limit on live matches is met by then.
    const statuses = new Set();
    for (let count = 0; count < 33 && !statuses.has(429); ++count) {
      statuses.add((await ask(server, 'POST', '/matches', { track: 'sprint', seats: 1, friends: true })).status);
    }
    assert.deepEqual([...statuses], [201, 429]);
  });
});

test('a server with tickets starts nothing from the web port, and gives nothing away', async (t) => {
  const server = await Server.start(t, { ...patient, PITWALL_OPEN_LOBBY: 'false' });
  assert.deepEqual(await answer(200, server, 'GET', ''), { open: false });
  const match = await server.create({ seats: 2 });
  await assertRefused(t, server, { ticket: `join.${match.id}` }, 'ticket');
  await seated(await enterLobby(t, server, { ticket: match.tickets[0], car: JSON.stringify(own) }));
  await server.call('DELETE', `/v1/matches/${match.id}`);
  for (const path of ['/tracks/sprint', `/matches/${match.id}`, `/matches/${match.id}/replay`]) {
    await answer(403, server, 'GET', path);
  }
  for (const path of ['/matches', '/rules/battle/check', `/matches/${match.id}/again`]) {
    await answer(403, server, 'POST', path, { track: 'sprint' });
  }
});
