// The example matchmaker and real servers, under a stand-in for Agones's controllers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Fleet } from './agones_controllers.mjs';
import { GameServer, serveAllocations } from './agones_stand_in.mjs';
import { Run, Server, inTree, until } from './harness.mjs';

const secrets = { PITWALL_ADMIN_TOKEN: 'a-token-for-this-test', PITWALL_WEBHOOK_SECRET: `whsec_${'A'.repeat(32)}` };
const retiring = (pod) => 'pitwall-retiring' in pod.labels;

async function launch(t, pod, idleS = 1) {
  const server = await Server.start(t, {
    ...secrets,
    PITWALL_AGONES: 'true',
    AGONES_SDK_HTTP_PORT: await pod.serve(t),
    PITWALL_AGONES_IDLE_S: idleS,
    PITWALL_MAX_MATCHES: pod.counters.matches.capacity,
    PITWALL_MAX_TICK_LOAD: 0,
  });
  await pod.mapPorts(t, server);
  pod.onDelete = () => server.child.kill('SIGTERM');
  if (pod.state === 'Shutdown') pod.onDelete();
  pod.server = server;
}

/** Gives a function that orders a match, whose lobby then waits, and gives the whole answer. */
async function startMatchmaker(t, pods, outages) {
  const matchmaker = new Run(t, process.execPath, [inTree('examples/matchmaker/matchmaker.mjs')], {
    ...secrets,
    KUBERNETES_URL: await serveAllocations(t, pods, outages),
    PORT: 0,
  });
  const url = `http://127.0.0.1:${(await matchmaker.firstLine()).port}/matches`;
  return async () => {
    const response = await fetch(url, { method: 'POST', body: '{"track":"sprint","seats":1,"lobby_timeout_s":900}' });
    return { status: response.status, ...(await response.json()) };
  };
}

test('The matchmaker serves a burst on one server through failures of the allocator', async (t) => {
  const pod = new GameServer();
  await launch(t, pod);
  const outages = [500, 503, 429, 500];
  const order = await startMatchmaker(t, [pod], outages);
  const answers = await Promise.all(Array.from({ length: 12 }, order));
  assert.deepEqual(new Set(answers.map(({ status }) => status)), new Set([201]));
  assert.equal((await pod.server.metrics())['pitwall_matches{state="lobby"}'], 12);
  outages.push(403);
  assert.equal((await order()).status, 502, 'a refusal that cannot pass is not retried');
});

test('A retiring server offers no slot and keeps its lobby and exits when empty', async (t) => {
  const pod = new GameServer();
  await launch(t, pod, 0.3);
  const match = await pod.server.create({ seats: 1 });
  await until(() => pod.state === 'Allocated' && pod.freeSlots === 23);
  pod.labels['pitwall-retiring'] = 'true';
  const callsBefore = pod.calls.length;
  await until(() => pod.calls.length > callsBefore + 60);
  assert.deepEqual(pod.counters.matches, { count: 1, capacity: 1 });
  assert.equal((await pod.server.show(match)).state, 'lobby');
  assert.equal((await pod.server.metrics()).pitwall_retiring, 1);
  await pod.server.call('DELETE', `/v1/matches/${match.id}`);
  assert.equal(await pod.server.ended, 0);
  assert.equal(pod.state, 'Shutdown');
  assert(!pod.calls.slice(callsBefore).includes('POST /ready'));
});

test('Every order is served through an upgrade and a rollback of a fleet with no Ready server', async (t) => {
  let pull = Promise.resolve();
  const launches = [];
  const fleet = new Fleet(t, 'old', (pod) => launches.push(pull.then(() => launch(t, pod))));
  const order = await startMatchmaker(t, fleet.pods);
  const matches = [];
  /** Gives the pod that got the match. */
  const place = async () => {
    const { status, error, id, listen } = await order();
    assert.equal(status, 201, error);
    const pod = fleet.pods.find(({ ports }) => listen.endsWith(`:${ports[0]?.port}`));
    matches.push({ id, pod });
    return pod;
  };
  const hasRoom = (image) => (pod) => pod.image === image && pod.server && pod.state !== 'Scheduled' && !retiring(pod);

  await until(() => fleet.live.filter(hasRoom('old')).length === 2);
  const first = fleet.live;
  while (!first.every((pod) => matches.some((match) => match.pod === pod))) await Promise.all([place(), place()]);

  // The new image is slow to come, so for now only the retiring servers can serve.
  let finishPull;
  pull = new Promise((resolve) => (finishPull = resolve));
  fleet.image = 'new';
  await until(() => first.every(retiring) && fleet.live.some((pod) => pod.image === 'new'));
  assert.equal((await place()).image, 'old');
  finishPull();
  await until(() => fleet.live.some(hasRoom('new')));
  assert.equal((await place()).image, 'new');

  // The first servers' set is the active one again, and they still have their labels.
  fleet.image = 'old';
  await place();
  await until(() => fleet.live.some(hasRoom('old')));
  await place();

  for (const { id, pod } of matches) {
    assert.equal((await pod.server.show({ id })).state, 'lobby', 'no match was cut short');
    await pod.server.call('DELETE', `/v1/matches/${id}`);
  }
  for (const pod of first) assert.equal(await pod.server.ended, 0);
  await until(() => fleet.live.length >= 2 && fleet.live.every(hasRoom('old')));
  assert(!retiring(await place()));
  fleet.stop();
  await Promise.all(launches);
});
