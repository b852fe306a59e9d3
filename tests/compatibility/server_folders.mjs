// A set's `server` holds the state folder and the replay folder of a server that was suspended, and
// what it had answered. Its secret keys sign nothing else.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { Receiver } from '../delivery/receiver.mjs';
import { scratchFolder } from '../evidence/killings.mjs';
import { bot, patient, until } from '../fleet/harness.mjs';
import { Host } from '../resume/hosts.mjs';
import { asKnownTo } from './as_known.mjs';
import { command } from './programs.mjs';

export const answersIn = (set) => JSON.parse(readFileSync(join(set, 'server/answers.json')));

/** By these a later server knows the deliveries for its own, though its receiver has another URL. */
const credentials = { secret: `whsec_${'A'.repeat(32)}`, token: 'kept' };
const order = JSON.stringify({
  track: 'kept', rules: 'kept', seats: 4, bots: 3, laps: 50,
  players: [{ player_id: 'bob', car: 'kept' }, { car: 'kept' }, { car: 'chosen' }, { car: 'tuned' }],
});

async function openHost(owner, folder, status, env) {
  const receiver = Object.assign(await Receiver.start(owner, { status }), credentials);
  const host = await Host.open(owner, {
    ...patient, ...receiver.webhooks, ...receiver.uploads, ...env,
    XDG_STATE_HOME: join(folder, 'state'), PITWALL_REPLAYS: join(folder, 'replays'),
  });
  return { host, receiver };
}

const orderOnce = async ({ server }) =>
  (await server.call('POST', '/v1/matches', order, { 'Idempotency-Key': 'kept' })).json();
const callLobby = async ({ web }, path, options) => (await fetch(`http://${web}/lobby/matches${path}`, options)).json();

/**
 * Leaves a finished match that is undelivered, a race that has been resumed once, and a lobby. The
 * first also gives the set its `replay`, with the receipts and the public key.
 */
export async function leaveServerFolders(owner, set, replay) {
  const { host, receiver } = await openHost(owner, join(set, 'server'), 503, { PITWALL_CONTENT: set });
  const finished = await host.server.create({
    track: 'kept', seats: 8, bots: 7, rounds: 2, seed: 1, pace: 'fast', players: [{ player_id: 'ada' }],
  });
  await bot(owner, host.listen, finished.tickets[0], '--car', join(set, 'kept.car.json'),
    '--receipts', join(set, 'ada.receipts')).json();
  copyFileSync(host.path(`${finished.id}.pwr`), join(set, replay));
  copyFileSync(join(set, 'server/state/pitwall/signing.key.pub'), join(set, 'signing.key.pub'));
  const { body } = await until(() => receiver.about(finished).find(({ url }) => url === '/hook'));

  const race = await orderOnce(host);
  assert.equal(race.error, undefined);
  host.player(race.tickets[0]);
  await host.reaches(race, 200);
  assert.equal(await host.stop('SIGUSR1'), 0);
  await host.start();
  // Far enough past its first keyframe for a resume to start there.
  await host.reaches(race, 360);
  const lobby = await callLobby(host, '', { method: 'POST', body: '{"track": "kept", "seats": 2, "friends": true}' });
  await until(() => existsSync(host.path('.lobby', lobby.id)));
  assert.equal(await host.stop('SIGUSR1'), 0);
  const answers = { finished: finished.id, webhook: String(body), race, lobby: lobby.id };
  writeFileSync(join(set, 'server/answers.json'), `${JSON.stringify(answers, null, 2)}\n`);
}

/** No match waits that long, so the server reads each journal, and then seals and reports its match. */
export async function takeOverServerFolders(owner, set) {
  const { finished, webhook, race, lobby } = answersIn(set);
  const folder = scratchFolder(owner);
  cpSync(join(set, 'server'), folder, { recursive: true });
  const { host, receiver } = await openHost(owner, folder, 200, { PITWALL_MAX_PAUSE_S: '0' });
  assert.equal((await host.server.metrics())['pitwall_snapshot_rejections_total{reason="expired"}'], 2);
  assert.deepEqual(asKnownTo(race, await orderOnce(host)), race);
  assert.equal((await callLobby(host, `/${lobby}`)).state, 'aborted');

  async function delivered(id) {
    const requests = await receiver.accepted({ id }, 2);
    const bodyOf = (path) => requests.find(({ url }) => url === path).body;
    assert.deepEqual(bodyOf(`/replays/${id}.pwr`), readFileSync(host.path(`${id}.pwr`)));
    return String(bodyOf('/hook'));
  }
  assert.equal(await delivered(finished), webhook);
  const { data } = JSON.parse(await delivered(race.id));
  assert.deepEqual([data.state, data.durable], ['aborted', true]);

  const sealed = host.path(`${race.id}.pwr`);
  const [{ verdict, signers, frames }] = command(set, 'verify', sealed, '--key', 'signing.key.pub');
  assert.deepEqual([verdict, signers.length], ['holds', 1]);
  assert(frames >= 360);
  assert.equal(command(set, 'inspect', sealed)[0].pauses[0].cause, 'suspend');
}
