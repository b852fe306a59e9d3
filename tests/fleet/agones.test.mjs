import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { GameServer, serveAllocations } from './agones_stand_in.mjs';
import { Run, Server, bot, freePort, inTree, listen, until } from './harness.mjs';

const agonesAt = (port) => ({ PITWALL_AGONES: 'true', AGONES_SDK_HTTP_PORT: port, PITWALL_MAX_MATCHES: 3 });

/** A Ready pod. */
async function startPod(t, env = {}) {
  const pod = new GameServer();
  const server = await Server.start(t, { ...agonesAt(await pod.serve(t)), ...env });
  await until(() => pod.state === 'Ready');
  return { pod, server, slots: () => Object.values(pod.counters.matches).join(' of ') };
}

test('A server waits for a sidecar that starts late and then says Ready', async (t) => {
  const port = await freePort();
  const server = await Server.start(t, { ...agonesAt(port), PITWALL_AGONES_IDLE_S: 0.2 });
  // In a fleet, each try is a second.
  await until(async () => (await server.metrics()).pitwall_agones_failures_total >= 10);
  const pod = new GameServer();
  await pod.serve(t, port);
  await until(() => pod.calls.filter((call) => call === 'POST /health').length >= 5);
  assert.equal(pod.state, 'Ready');
  assert.equal(pod.calls.filter((call) => call === 'POST /ready').length, 1);
  assert.deepEqual(pod.counters.matches, { count: 0, capacity: 3 });
  assert.equal(server.err.match(/trying again/g).length, 1);
});

test('A server whose Fleet lacks its counter says so and is never Ready', async (t) => {
  const pod = new GameServer();
  const server = await Server.start(t, { ...agonesAt(await pod.serve(t)), PITWALL_AGONES_COUNTER: 'rooms' });
  await until(() => server.err.includes('counter not found: rooms'));
  assert.equal(pod.state, 'Scheduled');
});

test('The server learns its ports and counts its matches and when idle is Ready again', async (t) => {
  const { pod, server, slots } = await startPod(t, { PITWALL_AGONES_IDLE_S: 0.3 });
  await pod.mapPorts(t, server);
  const reads = () => pod.calls.filter((call) => call.startsWith('GET /v1beta1')).length;
  const readsBefore = reads();
  await until(() => reads() > readsBefore + 1);
  const match = await server.create({ seats: 1 });
  const [game, , web] = pod.ports;
  assert.deepEqual([match.connect.listen.port, match.connect.web.port], [game.port, web.port]);
  await until(() => pod.state === 'Allocated' && slots() === '1 of 3');
  pod.allocate();
  assert.equal(slots(), '2 of 3');
  await until(() => slots() === '1 of 3');
  assert.equal(pod.state, 'Allocated');
  await server.call('DELETE', `/v1/matches/${match.id}`);
  await until(() => pod.state === 'Ready');
  assert.equal(slots(), '0 of 3');
});

test('A drain offers no slot and says Shutdown only once the replay is uploaded', async (t) => {
  let accept;
  const store = createServer((request, response) => request.resume().on('end', () => (accept = response)));
  const { pod, server, slots } = await startPod(t, {
    PITWALL_AGONES_IDLE_S: 0.3,
    PITWALL_UPLOAD_URL: `http://127.0.0.1:${await listen(t, store)}/replays`,
    PITWALL_DRAIN_GRACE_S: 600,
    PITWALL_DELIVERY_WAIT_S: 600,
    PITWALL_DELIVERY_TIMEOUT_S: 600,
  });
  const match = await server.create({ track: 'oval', seats: 1, bots: 1, laps: 99 });
  await until(async () => (await server.show(match)).frame > 0);
  server.child.kill('SIGTERM');
  await until(() => slots() === '1 of 1');
  await server.call('DELETE', `/v1/matches/${match.id}`);
  await until(() => accept && slots() === '0 of 0');
  assert.notEqual(pod.state, 'Shutdown');
  accept.end();
  assert.equal(await server.ended, 0);
  assert.equal(pod.calls.at(-1), 'POST /shutdown');
});

test('The matchmaker allocates and players race through the mapped ports to a result', async (t) => {
  const secrets = { PITWALL_ADMIN_TOKEN: 'a-token-for-this-test', PITWALL_WEBHOOK_SECRET: `whsec_${'A'.repeat(32)}` };
  const pods = [];
  const matchmaker = new Run(t, process.execPath, [inTree('examples/matchmaker/matchmaker.mjs')], {
    ...secrets,
    KUBERNETES_URL: await serveAllocations(t, pods),
    PORT: 0,
  });
  const url = `http://127.0.0.1:${(await matchmaker.firstLine()).port}`;
  const { pod, server, slots } = await startPod(t, { ...secrets, PITWALL_WEBHOOK_URL: `${url}/webhook` });
  await pod.mapPorts(t, server);
  const retiring = Object.assign(new GameServer(), { state: 'Allocated' });
  retiring.labels['pitwall-retiring'] = 'true';
  pods.push(retiring, pod);

  const order = { track: 'sprint', seats: 2, players: [{ player_id: 'p1' }, { player_id: 'p2' }] };
  const match = await (await fetch(`${url}/matches`, { method: 'POST', body: JSON.stringify(order) })).json();
  assert.equal(slots(), '1 of 3', match.error);
  assert.notEqual(match.listen, server.listen);
  const players = [bot(t, match.listen, match.tickets[0]), bot(t, match.web, match.tickets[1])];
  const [native, web] = await Promise.all(players.map((player) => player.json()));

  await until(async () => (await fetch(`${url}/matches/${match.id}`)).ok);
  const result = await (await fetch(`${url}/matches/${match.id}`)).json();
  assert.deepEqual([result.state, result.hash, result.hash], ['finished', native.hash, web.hash]);
  assert.deepEqual(result.results.map((row) => row.player_id).sort(), ['p1', 'p2']);
  assert((await server.metrics())['pitwall_datagrams_total{outcome="sent"}'] > 0, 'UDP reached the server');
  await until(() => slots() === '0 of 3');

  const headers = {
    'webhook-id': '1',
    'webhook-timestamp': Math.round(Date.now() / 1000),
    'webhook-signature': 'v1,AA',
  };
  assert.equal((await fetch(`${url}/webhook`, { method: 'POST', headers, body: '{}' })).status, 401);
});
