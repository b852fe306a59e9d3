import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { freePort, inTree, pitwall, Run, Server, until } from '../fleet/harness.mjs';
import { bake, enter, packageUrl, patient, recordRace, replayOf, run, scratch, startLink } from './harness.mjs';

const { connect, Replay } = await import(packageUrl);
const sprint = inTree('tests/protocol/content/sprint.track.json');

async function joinMatch(t, order, options = {}) {
  const server = await Server.start(t, patient);
  const match = await server.create(order);
  const connection = await enter(t, `ws://${server.web}/play`, { ticket: match.tickets[0], ...options });
  return { server, match, connection, client: connection.client };
}

test('the package carries the licences of what is inside its code and its module', () => {
  const licences = readFileSync(new URL('LICENSE', packageUrl), 'utf8');
  for (const owner of ['The Pitwall authors', 'Paul Miller', 'Yann Collet', 'Rich Felker', 'Apache License']) {
    assert(licences.includes(owner), owner);
  }
});

test('a press shows in the predicted race before the server confirms it', async (t) => {
  const { client, connection } = await joinMatch(t, { track: 'oval', seats: 1, laps: 99 });
  await until(() => client.race('confirmed')?.cars()[0].ready.includes('boost') && client.status().roundTripS > 0);
  client.press('boost');
  // Nothing is sent or received between these lines.
  for (let ahead = 0; ahead < 3; ++ahead) client.update(performance.now() / 1000 + ahead / 60);
  const [guess, known] = [client.race('predicted'), client.race('confirmed')];
  assert.deepEqual([guess.state().predicted, known.state().predicted], [true, false]);
  assert(guess.cars()[0].charge < known.cars()[0].charge);

  const [input] = await until(() => ((inputs) => inputs.length > 0 && inputs)(client.takeInputs()));
  assert.deepEqual([input.seat, input.skill, input.action, input.effect], [0, 'boost', 'press', 'acted']);
  assert.throws(() => client.press('bost'), /no skill 'bost'/);
  client.leave();
  assert.equal((await connection.ended).aborted, true);
});

test('a client sees the roster, and plays rules that it was not built with', async (t) => {
  const rules = JSON.parse(readFileSync(inTree('examples/children.rules.json'), 'utf8'));
  delete rules.$schema;
  rules.teams = [{ name: 'red', seats: [0] }];
  const { client, connection } = await joinMatch(t,
    { seats: 1, pace: 'fast', rules, players: [{ player_id: 'ann', car: 'speed' }] });
  const { desyncs, results } = await connection.ended;
  assert.deepEqual([desyncs, results[0].teamRank, results[0].teamPoints], [0, 1, 1]);
  const seat = { carName: 'speed', playerId: 'ann', team: 'red' };
  const { rulesName, seats } = client.roster();
  assert.deepEqual([rulesName, seats], ['children', [{ ...seat, present: true, bot: false }]]);
  const race = client.race();
  assert.deepEqual([race.rulesName, race.seats], ['children', [seat]]);
  assert.deepEqual(['skills.boost.frames', 'skills.boost.top_speed_factor', 'skills.weapon', 'damage.free_j']
    .map((path) => race.rule(path)), [90, 1.25, 0, null]);
});

test('a client with its own car keeps its seat through a cut, and its receipts verify', async (t) => {
  const folder = scratch(t);
  const server = await Server.start(t, patient);
  // Paced, or the race would be over before the client is back.
  const match = await server.create({ track: 'oval', seats: 1, laps: 9 });
  const link = await startLink(t, server);

  let cutAt;
  let stopping;
  const { client, ended } = await connect(link.url, {
    ticket: match.tickets[0],
    car: await bake(folder, inTree('examples/plain.car.json')),
    onUpdate(player) {
      const { frame, inputsApplied } = player.status();
      if (frame > 0 && inputsApplied === 0) player.press('jump');
      if (frame > 30 && inputsApplied > 0 && !cutAt) {
        cutAt = frame;
        link.cut();
      }
      // Further than prediction goes without the server.
      if (cutAt && frame > cutAt + 90) stopping ??= server.call('DELETE', `/v1/matches/${match.id}`);
    },
  });
  const { endHash, desyncs, aborted } = await ended;
  assert.deepEqual([link.pairs.length, desyncs, aborted], [2, 0, true]);
  await stopping;
  assert.equal(client.race().state().hash, endHash);
  assert.equal(client.race().seats[0].carName, 'plain');
  assert.equal(client.content().length, 3);

  writeFileSync(join(folder, 'match.pwr'), await replayOf(server, match));
  writeFileSync(join(folder, 'receipts'), client.receipts());
  const verdict = JSON.parse(await run(folder, pitwall, 'verify', '--json', 'match.pwr', '--receipts', 'receipts'));
  assert.deepEqual([verdict.verdict, verdict.hash], ['holds', endHash]);
});

test('a refusal and a server that is not there each give their reason', async (t) => {
  const { connection } = await joinMatch(t, { seats: 1 }, { ticket: 'forged' });
  await assert.rejects(connection.ended, { name: 'ConnectionError', reason: 'ticket' });
  const nobody = await connect(`ws://127.0.0.1:${await freePort()}/play`);
  await assert.rejects(nobody.ended, { reason: 'connection', message: /could not connect/ });
  await assert.rejects(connect('ws://127.0.0.1/play', { car: new Uint8Array(9) }), /not a baked car/);
});

test('a replay gets the verdict that the program gives it, whole or damaged', async (t) => {
  const folder = scratch(t);
  const { bytes } = await recordRace(folder, '--track', sprint, '--cars', 'heavy,control,speed');
  const flipped = (at) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));
  const files = [bytes, bytes.subarray(0, bytes.length - 50), bytes.subarray(0, 40), Buffer.from('no replay'),
    ...[0.01, 0.3, 0.6, 0.9, 0.999].map((share) => flipped(Math.floor(share * bytes.length)))];
  const verdicts = new Set();
  for (const file of files) {
    writeFileSync(join(folder, 'file.pwr'), file);
    const native = await new Run(t, pitwall, ['verify', '--json', join(folder, 'file.pwr')]).firstLine();
    const { verdict, reason, hash } = (await Replay.open(file)).verify();
    assert.deepEqual([verdict, reason, hash], [native.verdict, native.reason ?? '', native.hash ?? '0'.repeat(16)]);
    verdicts.add(verdict);
  }
  assert.equal(verdicts.size, 4);
});

test('a seek gives the same frame from any other', async (t) => {
  const race = await recordRace(scratch(t), '--track', sprint, '--cars', 'heavy,control,speed');
  const replay = await Replay.open(race.bytes);
  replay.verify();
  const look = (frame) => {
    assert.equal(replay.seek(frame), frame);
    const { state, pieces, contacts } = replay.race.frame();
    return [state, pieces(), contacts()];
  };
  const inOrder = Array.from({ length: race.frames + 1 }, (_, frame) => look(frame));
  assert.equal(inOrder.at(-1)[0].hash, race.hash);
  assert(inOrder[200][2].some(({ force }) => force > 0));
  for (const frame of [240, 0, 241, 239, race.frames, 210, 1]) assert.deepEqual(look(frame), inOrder[frame]);
});

test("only the signer's key vouches for a replay", async (t) => {
  const folder = scratch(t);
  for (const name of ['ours', 'theirs']) await run(folder, pitwall, 'keygen', name);
  const server = await Server.start(t, { ...patient, PITWALL_SIGNING_KEY: join(folder, 'ours') });
  const match = await server.create({ seats: 1, bots: 1, pace: 'fast' });
  const file = await replayOf(server, match);

  const judge = async (bytes, ...names) => {
    const keys = names.map((name) => readFileSync(join(folder, `${name}.pub`), 'utf8'));
    const { verdict, signerChecked } = (await Replay.open(bytes, { keys })).verify();
    return [verdict, signerChecked];
  };
  assert.deepEqual(await judge(file), ['untrusted', false]);
  assert.deepEqual(await judge(file, 'theirs', 'ours'), ['holds', true]);
  assert.deepEqual(await judge(file, 'theirs'), ['mismatch', false]);
  const printed = await run(folder, pitwall, 'keygen', '--public', 'ours');
  const statusWith = async (options) => (await Replay.open(file, options)).verify();
  const theirs = readFileSync(join(folder, 'theirs.pub'), 'utf8');
  assert.equal((await statusWith({ trustedKeys: [theirs] })).verdict, 'untrusted');
  assert.equal((await statusWith({ trustedKeys: [theirs, printed] })).verdict, 'holds');
  for (const ours of [printed, readFileSync(join(folder, 'ours.pub'), 'utf8')]) {
    assert.equal((await statusWith({ keys: [`${theirs}${ours}`.replaceAll('\n', '\r\n')] })).verdict, 'holds');
  }
  assert.equal((await statusWith({ anySigner: true })).verdict, 'holds');
  const [{ seed, trackSha256, carSha256s }, shown] = [await statusWith(), await server.show(match)];
  assert.deepEqual([Number(seed), trackSha256, carSha256s],
    [shown.seed, shown.track_sha256, [shown.results[0].car_sha256]]);
  assert.equal((await Replay.open(file, { keys: [printed] })).verify().signerChecked, true);
  file[file.length - 40] ^= 1; // In the last signature.
  assert.equal((await judge(file, 'ours'))[0], 'mismatch');
  await assert.rejects(Replay.open(file, { keys: ['a1b2'] }), /public key/);
});
