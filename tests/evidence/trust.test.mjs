import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inTree } from '../fleet/harness.mjs';
import { User, stop } from './users.mjs';

const sprint = inTree('tests/protocol/content/sprint.track.json');

test("A stranger's match", async (suite) => {
  const [stranger, me] = [new User(suite), new User(suite)];
  const theirs = await stranger.record();
  const mine = await me.record();
  const bytes = readFileSync(theirs.replay);
  const save = (name, content) => {
    writeFileSync(join(me.home, name), content);
    return join(me.home, name);
  };
  const offline = join(me.home, 'offline.pwr');
  await stranger.run('race', '--track', sprint, '--cars', 'speed', '--record', offline);

  await suite.test('is untrusted, while my own and an offline race hold with no flag', async () => {
    const { status, lines: [verdict] } = await me.run('verify', '--json', theirs.replay);
    assert.deepEqual([verdict.verdict, status, verdict.signer_checked], ['untrusted', 4, false]);
    assert.match(verdict.reason, new RegExp(theirs.key.key_id));
    assert.deepEqual(await me.verify(mine.replay), ['holds', 0]);
    assert.deepEqual(await me.verify(offline), ['holds', 0]);
    assert.deepEqual(await stranger.verify(theirs.replay), ['holds', 0]);
  });

  await suite.test('cannot be stood in for by an offline race under its name', async () => {
    const disguised = save(`${mine.id}.pwr`, readFileSync(offline));
    assert.match((await me.run('verify', disguised)).out, /offline race, not a match/);
    assert.doesNotMatch((await me.run('verify', mine.replay)).out, /offline race/);
  });

  await suite.test('is neither sealed nor reported when it looks like a journal that a crash left', async (t) => {
    const host = new User(t);
    const changed = Buffer.from(bytes);
    changed[changed.length - 40] ^= 1;
    for (const [id, journal] of [[theirs.id, bytes.subarray(0, -1)], [theirs.id, changed], ['renamed', bytes]]) {
      mkdirSync(join(host.replays, '.open'), { recursive: true });
      writeFileSync(join(host.replays, '.open', id), '');
      writeFileSync(join(host.replays, `${id}.pwr`), journal);
      const server = await host.serve();
      assert.deepEqual(await (await server.call('GET', '/v1/matches')).json(), { matches: [] });
      await stop(server);
      assert.deepEqual(readFileSync(join(host.replays, `${id}.pwr`)), journal);
    }
  });

  await suite.test('holds under its key or --any-signer, and is a mismatch under another key', async () => {
    assert.deepEqual(await me.verify(theirs.replay, '--key', theirs.key.public_key), ['holds', 0]);
    assert.deepEqual(await me.verify(theirs.replay, '--any-signer'), ['holds', 0]);
    assert.deepEqual(await me.verify(theirs.replay, '--key', mine.key.public_key), ['mismatch', 1]);
    assert.deepEqual(await me.verify(mine.replay, '--key', theirs.key.public_key), ['mismatch', 1]);
  });

  await suite.test('ranks after unusable and before incomplete, even when it is cut short', async () => {
    const cutShort = save('cut.pwr', readFileSync(mine.replay).subarray(0, -1));
    assert.deepEqual(await me.verify(cutShort), ['incomplete', 3]);
    assert.deepEqual(await me.verify(cutShort, theirs.replay), ['incomplete', 4]);
    assert.deepEqual(await me.verify(theirs.replay, save('noise.pwr', 'noise')), ['untrusted', 2]);
    assert.deepEqual(await me.verify(save('theirs-cut.pwr', bytes.subarray(0, -1))), ['untrusted', 4]);
  });

  await suite.test('gains nothing from keys that lie beside it', async () => {
    const folder = join(me.home, 'received');
    for (const place of ['.keys', '.']) cpSync(stranger.state(), join(folder, place), { recursive: true });
    copyFileSync(theirs.replay, join(folder, 'match.pwr'));
    assert.deepEqual(await me.verify(folder), ['untrusted', 4]);
  });

  await suite.test('is told by dispute as no evidence, on a page that does not offer its key', async () => {
    const page = join(me.home, 'page.html');
    const { status, out } = await me.run('dispute', theirs.replay, '--seat', '0', '--html', page);
    assert.equal(status, 4);
    assert.match(out, /UNTRUSTED/);
    assert.doesNotMatch(readFileSync(page, 'utf8'), new RegExp(`box sure|${theirs.key.public_key}`));
    assert.equal((await me.run('dispute', theirs.replay, '--seat', '0', '--any-signer')).status, 0);
    assert.equal((await me.run('dispute', mine.replay, '--seat', '0')).status, 0);
  });

  await suite.test('is not served from my folder until I trust its key', async () => {
    copyFileSync(theirs.replay, join(me.replays, `${theirs.id}.pwr`));
    copyFileSync(offline, join(me.replays, 'offline.pwr'));
    copyFileSync(mine.replay, join(me.replays, 'renamed.pwr'));
    // As in a folder that was copied whole while its server ran.
    mkdirSync(join(me.replays, '.open'), { recursive: true });
    writeFileSync(join(me.replays, '.open', theirs.id), '');
    const server = await me.serve();
    const codes = (id) =>
      Promise.all(['', '/replay'].map(async (tail) => (await server.call('GET', `/v1/matches/${id}${tail}`)).status));
    const verdict = async (body) => (await (await server.call('POST', '/v1/verify', body)).json()).verdict;

    for (const id of [theirs.id, 'offline', 'renamed']) assert.deepEqual(await codes(id), [404, 404], id);
    assert.deepEqual(await codes(mine.id), [200, 200]);
    assert.equal(await verdict(bytes), 'untrusted');
    assert.equal(await verdict(readFileSync(mine.replay)), 'holds');
    assert.equal(await verdict(readFileSync(offline)), 'holds');

    appendFileSync(me.state('trusted_keys'), readFileSync(stranger.state('signing.key.pub')));
    assert.deepEqual(await codes(theirs.id), [200, 200]);
    assert.equal(await verdict(bytes), 'holds');
    assert.deepEqual(await me.verify(theirs.replay), ['holds', 0]);
  });
});

test('A list of trusted keys that cannot be read is refused by its name and line', async (t) => {
  const me = new User(t);
  const { replay } = await me.record();
  writeFileSync(me.state('trusted_keys'), '# none yet\n');
  assert.deepEqual(await me.verify(replay), ['holds', 0]);
  appendFileSync(me.state('trusted_keys'), 'not a key\n');
  const { status, err } = await me.run('verify', replay);
  assert.equal(status, 2);
  assert.match(err, /trusted_keys: line 2/);
  await assert.rejects(me.serve(), /trusted_keys: line 2/);
});
