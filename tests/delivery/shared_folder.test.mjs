import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, truncateSync, writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { until } from '../fleet/harness.mjs';
import { Receiver, newFolder, newSecret, play, serve, stop } from './receiver.mjs';

const keepNothing = { PITWALL_KEEP_REPLAYS_BYTES: '1' };
const resumeNothing = { PITWALL_MAX_PAUSE_S: '0' };

class SharedFolder {
  root = newFolder();
  path = (...parts) => join(this.root, ...parts);
  replay = (match) => this.path(`${match.id}.pwr`);
  serve = (t, ...settings) => serve(t, { PITWALL_REPLAYS: this.root }, ...settings);

  /** Waits until the match's deliveries are files, and it has no claim. */
  async filed(match, ...names) {
    await until(() => names.every((name) => existsSync(this.path('outbox', name))));
    await until(() => !existsSync(this.path('.open', match.id)));
  }

  /** Retention goes from the oldest, so once it has taken a new replay it has judged all others. */
  async purged(server) {
    const match = await play(server);
    await until(() => !existsSync(this.replay(match)));
  }

  /** One that runs for longer than any test, and has its file. */
  async race(server) {
    const match = await server.create({ track: 'oval', seats: 1, bots: 1, laps: 50 });
    await until(async () => existsSync(this.replay(match)) && (await server.show(match)).frame > 90);
    return match;
  }
}

test('Retention spares what another server has not uploaded, whether or not that one runs', async (t) => {
  const folder = new SharedFolder();
  const store = await Receiver.start(t, { status: 503 });
  const owner = await folder.serve(t, store.uploads);
  const neighbour = await folder.serve(t, keepNothing);
  const match = await play(owner);
  await folder.filed(match, `${match.id}.upload`);
  await folder.purged(neighbour);
  await stop(owner);
  await folder.purged(neighbour);
  const replay = readFileSync(folder.replay(match));

  store.status = 200;
  await folder.serve(t, store.uploads);
  assert.deepEqual((await store.accepted(match))[0].body, replay);
  await until(() => !existsSync(folder.replay(match)));
});

test("An abandoned upload's replay is kept until it is sent again", async (t) => {
  const folder = new SharedFolder();
  const store = await Receiver.start(t, { status: 500 });
  const first = await folder.serve(t, store.uploads, keepNothing, { PITWALL_DELIVERY_GIVE_UP_S: '0' });
  const match = await play(first);
  const name = `${match.id}.upload`;
  await folder.filed(match, `abandoned/${name}`);
  store.status = 200;
  await folder.purged(first);
  assert(existsSync(folder.replay(match)));
  await stop(first);

  renameSync(folder.path('outbox/abandoned', name), folder.path('outbox', name));
  await folder.serve(t, store.uploads, keepNothing);
  await store.accepted(match);
  await until(() => !existsSync(folder.replay(match)));
});

test('An abandoned webhook that is moved back goes to its own receiver, at a start', async (t) => {
  const folder = new SharedFolder();
  const [ours, theirs] = [await Receiver.start(t, { status: 500 }), await Receiver.start(t)];
  const first = await folder.serve(t, ours.webhooks, { PITWALL_DELIVERY_GIVE_UP_S: '0' });
  const [resent, dropped] = [await play(first), await play(first)];
  const name = (match) => `${match.id}.webhook`;
  for (const match of [resent, dropped]) await folder.filed(match, `abandoned/${name(match)}`);
  await stop(first);
  await stop(await folder.serve(t));
  renameSync(folder.path('outbox/abandoned', name(resent)), folder.path('outbox', name(resent)));
  rmSync(folder.path('outbox/abandoned', name(dropped)));

  const stranger = await folder.serve(t, theirs.webhooks);
  await theirs.accepted(await play(stranger));
  assert.deepEqual(theirs.about(resent), []);
  ours.status = 200;
  await folder.serve(t, ours.webhooks);
  await ours.accepted(resent);
  await until(() => !readdirSync(folder.path('.open')).some((label) => label.includes('.webhook.')));
});

test("A server takes nothing from one that runs, and takes over its own receiver's when that stops", async (t) => {
  const folder = new SharedFolder();
  const hooks = await Receiver.start(t, { status: 503 });
  const owner = await folder.serve(t, hooks.webhooks);
  const match = await play(owner);
  await folder.filed(match, `${match.id}.webhook`);
  const successor = await folder.serve(t, hooks.webhooks, { PITWALL_WEBHOOK_SECRET: newSecret() });
  await play(successor);
  await until(() => successor.err.includes('trying again'));
  assert(!successor.err.includes(match.id));

  await stop(owner, 'SIGKILL');
  hooks.status = 200;
  assert.deepEqual((await hooks.accepted(match))[0].body, hooks.about(match)[0].body);
  await until(() => readdirSync(folder.path('outbox')).length === 0);
  await stop(successor);
  assert.deepEqual(readdirSync(folder.path('.open')), []);
});

test('A neighbour with the same secret leaves a webhook, and a start with a corrected URL sends it', async (t) => {
  const folder = new SharedFolder();
  const [ours, theirs] = [await Receiver.start(t, { status: 404 }), await Receiver.start(t)];
  const secret = { PITWALL_WEBHOOK_SECRET: ours.secret };
  const [owner, neighbour] = [await folder.serve(t, ours.webhooks), await folder.serve(t, theirs.webhooks, secret)];
  const match = await play(owner);
  await folder.filed(match, `${match.id}.webhook`);
  await stop(owner);
  await until(() => neighbour.err.includes('for another receiver: 1') || theirs.requests.length > 0);
  assert.deepEqual(theirs.requests, []);

  await stop(neighbour);
  const corrected = await Receiver.start(t);
  await folder.serve(t, corrected.webhooks, secret);
  await corrected.accepted(match);
});

test('Upload receivers with no credential are told apart by their URLs, less the query', async (t) => {
  const folder = new SharedFolder();
  const store = await Receiver.start(t, { status: 403 });
  const at = (target) => ({ PITWALL_UPLOAD_URL: store.url + target });
  const owner = await folder.serve(t, at('/ours?sig=expired'));
  const match = await play(owner);
  await folder.filed(match, `${match.id}.upload`);
  await stop(owner);
  const stranger = await folder.serve(t, at('/theirs'));
  await until(() => /for another receiver|trying again/.test(stranger.err));
  assert.match(stranger.err, /for another receiver: 1/);
  await stop(stranger);

  store.status = 200;
  await folder.serve(t, at('/ours?sig=fresh'));
  assert.equal((await store.accepted(match))[0].url, `/ours/${match.id}.pwr?sig=fresh`);
});

test('A read of the outbox that never returns holds up no exit', async (t) => {
  const folder = new SharedFolder();
  const hooks = await Receiver.start(t, { status: 503 });
  const owner = await folder.serve(t, hooks.webhooks);
  const match = await play(owner);
  await folder.filed(match, `${match.id}.webhook`);
  const idle = await folder.serve(t, hooks.webhooks, { PITWALL_DISK_TIMEOUT_S: '1' });
  const pipe = folder.path('outbox', `${match.id}.webhook`);
  rmSync(pipe);
  execFileSync('mkfifo', [pipe]);
  await stop(owner, 'SIGKILL');
  // This returns once the server has opened the pipe, and its read then waits for ever.
  const writer = await open(pipe, 'w');
  t.after(() => writer.close());
  idle.child.kill('SIGTERM');
  await until(() => idle.status !== undefined);
  assert.equal(idle.status, 0);
  assert.match(idle.err, /the disk may have stalled/);
});

test("What a killed server owed, and the race that it lost, go to its receiver and no other's", async (t) => {
  const folder = new SharedFolder();
  const [ours, theirs] = [await Receiver.start(t, { status: 503 }), await Receiver.start(t)];
  const owner = await folder.serve(t, ours.webhooks, ours.uploads);
  const finished = await play(owner);
  await folder.filed(finished, `${finished.id}.webhook`, `${finished.id}.upload`);
  const lost = await folder.race(owner);
  await stop(owner, 'SIGKILL');

  const stranger = await folder.serve(t, theirs.webhooks, theirs.uploads, keepNothing, resumeNothing);
  await folder.filed(lost, `${lost.id}.webhook`, `${lost.id}.upload`);
  await folder.purged(stranger);
  assert.deepEqual([...theirs.about(finished), ...theirs.about(lost)], []);
  assert.match(stranger.err, /for another receiver: 2/);

  ours.status = 200;
  await folder.serve(t, ours.webhooks, ours.uploads, { PITWALL_WEBHOOK_SECRET: newSecret() });
  for (const [match, type] of [[finished, 'match.finished'], [lost, 'match.aborted']]) {
    const webhook = (await ours.accepted(match, 2)).find(({ url }) => url === '/hook');
    assert.equal(JSON.parse(webhook.body).type, type);
  }
});

test("A server gives out another's replay only once it has its end", async (t) => {
  const folder = new SharedFolder();
  const [owner, neighbour] = [await folder.serve(t), await folder.serve(t)];
  const ask = (match) => neighbour.call('GET', `/v1/matches/${match.id}/replay`);
  const [deleted, lost] = await Promise.all([folder.race(owner), folder.race(owner)]);
  assert.equal((await ask(deleted)).status, 409);
  await owner.call('DELETE', `/v1/matches/${deleted.id}`);
  assert.deepEqual(Buffer.from(await (await ask(deleted)).arrayBuffer()), readFileSync(folder.replay(deleted)));

  await stop(owner, 'SIGKILL');
  assert.equal((await ask(lost)).status, 409);
  await folder.serve(t, resumeNothing);
  assert.equal((await ask(lost)).status, 200);
  assert.equal((await ask({ id: 'a'.repeat(300) })).status, 404);
});

test('A result that waits in the outbox outlives a crash that cut its replay short', async (t) => {
  const folder = new SharedFolder();
  const hooks = await Receiver.start(t, { status: 503 });
  const first = await folder.serve(t, hooks.webhooks);
  const match = await play(first);
  await folder.filed(match, `${match.id}.webhook`);
  await stop(first, 'SIGKILL');
  // As a disk leaves it that took neither the replay's end nor the removal of its claim.
  truncateSync(folder.replay(match), readFileSync(folder.replay(match)).length - 10);
  writeFileSync(folder.path('.open', match.id), '');

  const second = await folder.serve(t, hooks.webhooks);
  await until(() => second.err.includes('sealed the replay'));
  await folder.filed(match, `${match.id}.webhook`);
  assert.equal(JSON.parse(readFileSync(folder.path('outbox', `${match.id}.webhook`))).type, 'match.finished');
  hooks.status = 200;
  await hooks.accepted(match);
  assert.deepEqual(new Set(hooks.about(match).map(({ body }) => JSON.parse(body).type)), new Set(['match.finished']));
});

test('The outbox and the empty claims of release 0.1.0 are kept, and delivered once', async (t) => {
  const folder = new SharedFolder();
  const first = await folder.serve(t);
  const [finished, lost] = await Promise.all([play(first), folder.race(first)]);
  await stop(first, 'SIGKILL');
  const event = JSON.stringify({ id: `end_${finished.id}`, type: 'match.finished' });
  rmSync(folder.path('.open'), { recursive: true });
  for (const name of ['.open', 'outbox']) mkdirSync(folder.path(name));
  writeFileSync(folder.path('.open', lost.id), '');
  writeFileSync(folder.path('outbox', `${finished.id}.webhook`), event);
  writeFileSync(folder.path('outbox', `${finished.id}.upload`), '');
  const replay = readFileSync(folder.replay(finished));

  const receiver = await Receiver.start(t);
  const start = () => folder.serve(t, receiver.webhooks, receiver.uploads, keepNothing);
  await Promise.all([start(), start()]);
  await until(() => !existsSync(folder.replay(finished)) && !existsSync(folder.replay(lost)));
  const bodies = Object.fromEntries(receiver.about(finished).map(({ url, body }) => [url, body]));
  assert.deepEqual(bodies, { '/hook': Buffer.from(event), [`/replays/${finished.id}.pwr`]: replay });
  assert.equal(receiver.about(lost).length, 2);
  assert.equal(receiver.requests.length, 4);
});
