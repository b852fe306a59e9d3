import assert from 'node:assert/strict';
import { createHash, createPublicKey, generateKeyPairSync, verify as verifySignature } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Run, Server, inTree, pitwall } from '../fleet/harness.mjs';
import { Killings, scratchFolder, verify } from './killings.mjs';

test('Kills', { concurrency: true }, (kills) =>
  Promise.all([
    kills.test('One after 20 s leaves the part before it', async (t) => {
      const killings = await new Killings().open(t);
      await killings.live(20_000, []);
      assert(killings.cutShort.frames > 0);
      assert.equal((await killings.audit(t)).sealed, 1);
    }),
    kills.test('Several at seeded moments lose no announced result', async (t) => {
      const killings = await new Killings().open(t);
      await killings.kill(5, 1);
      assert((await killings.audit(t)).sealed >= 4);
    }),
  ]));

test("A client's receipts are borne out by the replay, and dispute tells of each", async (t) => {
  const folder = scratchFolder(t);
  const run = (...args) => new Run(t, pitwall, [...args, '--json']).json();
  const key = await run('keygen', join(folder, 'key'));
  const server = await Server.start(t, {
    PITWALL_REPLAYS: folder,
    PITWALL_SIGNING_KEY: key.file,
    PITWALL_PACED_FIRST: 'false',
  });
  const players = [{ player_id: 'ada' }];
  const match = await server.create({ track: 'oval', seats: 2, bots: 1, seed: 1, pace: 'fast', players });
  const kept = join(folder, 'kept');
  await run('bot', '--connect', server.listen, '--ticket', match.tickets[0], '--receipts', kept);

  const replay = join(folder, `${match.id}.pwr`);
  const [verdict] = await verify(replay, '--key', key.public_key, '--receipts', kept);
  assert.equal(verdict.verdict, 'holds', verdict.reason);
  assert.deepEqual(verdict.signers, [key.key_id]);
  assert(verdict.receipts > 0);
  const story = await run('dispute', replay, '--player', 'ada');
  assert.equal(story.inputs.filter((input) => 'arrived_frame' in input).length, verdict.receipts);
  assert.equal(story.connection[0].note, 'joined');
});

test('The documented format is enough to check a replay with keys from OpenSSL', async (t) => {
  const folder = scratchFolder(t);
  const [secret, replay, made] = ['secret', 'race.pwr', 'made'].map((name) => join(folder, name));
  const run = (...args) => new Run(t, pitwall, [...args, '--json']).json();
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  writeFileSync(secret, privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const track = inTree('tests/protocol/content/sprint.track.json');
  await run('race', '--track', track, '--cars', 'speed', '--record', replay, '--signing-key', secret);

  const file = readFileSync(replay);
  let link = Buffer.alloc(32);
  let linked = 0;
  for (let at = 16; at < file.length; ) {
    at += 8 + file.readUInt32LE(at);
    link = createHash('sha256').update(link).update(file.subarray(linked, at - 72)).digest();
    linked = at - 64;
    assert.deepEqual(file.subarray(at - 72, linked), link.subarray(0, 8));
    assert(verifySignature(null, Buffer.concat([Buffer.from('PWREPLAY'), link]), publicKey, file.subarray(linked, at)));
  }
  assert.equal(linked + 64, file.length);

  await run('keygen', made);
  const derived = createPublicKey(readFileSync(made)).export({ type: 'spki', format: 'pem' });
  assert.equal(derived, readFileSync(`${made}.pub`, 'utf8'));
});
