import assert from 'node:assert/strict';
import {
  chownSync, existsSync, mkdirSync, readFileSync, readdirSync, statSync, symlinkSync, writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { User } from './users.mjs';

const secretsIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return secretsIn(path);
    return readFileSync(path, 'latin1').includes('PRIVATE KEY') ? [path] : [];
  });
const modeOf = (path) => statSync(path).mode & 0o777;

/** A replay folder with its key inside, as release 0.1.0 left it. */
async function oldFolder(t) {
  const earlier = new User(t);
  const keyFile = join(earlier.replays, '.keys/signing.key');
  const match = await earlier.record({ PITWALL_SIGNING_KEY: keyFile });
  return { ...match, keyFile, secret: readFileSync(keyFile, 'utf8'), env: { PITWALL_REPLAYS: earlier.replays } };
}

test('A new key is made in the state folder, for its owner alone, and lasts', async (t) => {
  const me = new User(t);
  const { key } = await me.record();
  assert.deepEqual(secretsIn(me.home), [me.state('signing.key')]);
  assert.deepEqual([modeOf(me.state()), modeOf(me.state('signing.key'))], [0o700, 0o600]);
  assert.equal(modeOf(me.state('tickets.key')), 0o600);
  assert.deepEqual((await me.record()).key, key);
});

test('Without an absolute XDG_STATE_HOME, the state folder is below the home folder', async (t) => {
  const me = new User(t);
  me.env = { HOME: me.home, XDG_STATE_HOME: 'relative' };
  const { replay } = await me.record();
  assert.deepEqual(secretsIn(me.home), [join(me.home, '.local/state/pitwall/signing.key')]);
  assert.deepEqual(await me.verify(replay), ['holds', 0]);
});

test('A key in the replay folder is moved, and goes on signing', async (t) => {
  const [old, me] = [await oldFolder(t), new User(t)];
  assert.deepEqual((await me.record(old.env)).key, old.key);
  assert.deepEqual(secretsIn(old.env.PITWALL_REPLAYS), []);
  assert.equal(readFileSync(me.state('signing.key'), 'utf8'), old.secret);
  assert.equal(modeOf(me.state('signing.key')), 0o600);
  assert.deepEqual(await me.verify(old.replay), ['holds', 0]);
});

test('A moved key never takes the place of another, and its replays still hold and are served', async (t) => {
  const [old, me] = [await oldFolder(t), new User(t)];
  const mine = await me.record();
  const secret = readFileSync(me.state('signing.key'), 'utf8');
  const server = await me.serve(old.env);
  assert.deepEqual(secretsIn(old.env.PITWALL_REPLAYS), []);
  assert.equal(readFileSync(me.state('signing.key'), 'utf8'), secret);
  assert.equal(readFileSync(me.state(`moved-${old.key.key_id}.key`), 'utf8'), old.secret);
  assert.deepEqual(await me.verify(old.replay, mine.replay), ['holds', 0]);
  assert.equal((await server.show(old)).state, 'finished');
});

test('Servers that start at once agree on the moved key', async (t) => {
  const [old, me] = [await oldFolder(t), new User(t)];
  for (const server of await Promise.all([1, 2, 3].map(() => me.serve(old.env)))) {
    assert.deepEqual(await (await server.call('GET', '/v1/key')).json(), old.key);
  }
  assert.deepEqual(secretsIn(me.home), [me.state('signing.key')]);
});

test('A key that cannot be moved stays, and the server says why it does not start', async (t) => {
  const [old, me] = [await oldFolder(t), new User(t)];
  writeFileSync(me.env.XDG_STATE_HOME, 'a file in the way');
  await assert.rejects(me.serve(old.env), /signing_key.*cannot move.*XDG_STATE_HOME/);
  assert.equal(readFileSync(old.keyFile, 'utf8'), old.secret);
});

test('A key is not removed when the state folder only leads back to it', async (t) => {
  const old = await oldFolder(t);
  for (const [link, target] of [['pitwall', dirname(old.keyFile)], ['pitwall/signing.key', old.keyFile]]) {
    const me = new User(t);
    const path = join(me.env.XDG_STATE_HOME, link);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
    const refusal = await me.serve(old.env).catch(String);
    assert.equal(readFileSync(old.keyFile, 'utf8'), old.secret);
    assert.match(refusal, /is the same file/);
  }
});

const asRoot = { skip: process.getuid() !== 0 && 'only root can give a file away' };
test("Another user's key is not moved, used or trusted", asRoot, async (t) => {
  const [old, me] = [await oldFolder(t), new User(t)];
  chownSync(old.keyFile, 12345, 12345);
  assert.notDeepEqual((await me.record(old.env)).key, old.key);
  assert(existsSync(old.keyFile));
  assert.deepEqual(await me.verify(old.replay), ['untrusted', 4]);
});

test('A link in the replay folder leads to no key', async (t) => {
  const old = await oldFolder(t);
  for (const link of ['.keys', '.keys/signing.key']) {
    const me = new User(t);
    mkdirSync(join(me.replays, link, '..'), { recursive: true });
    symlinkSync(join(old.env.PITWALL_REPLAYS, link), join(me.replays, link));
    assert.notDeepEqual((await me.record()).key, old.key);
    assert(existsSync(old.keyFile));
  }
});

test('A key that is given stays trusted after a rotation, and needs no state folder', async (t) => {
  const me = new User(t);
  const first = await me.record({ PITWALL_SIGNING_KEY: join(me.home, 'first.key') });
  const rotated = { PITWALL_SIGNING_KEY: join(me.home, 'second.key') };
  assert.equal((await (await me.serve(rotated)).show(first)).state, 'finished');
  assert.deepEqual(await me.verify(first.replay), ['holds', 0]);
  assert.equal((await me.record({ ...rotated, XDG_STATE_HOME: first.replay })).state, 'finished');
});
