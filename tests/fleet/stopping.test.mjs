import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Run, Server, bot, pitwall, readTree, until } from './harness.mjs';

const asInit = ['--map-root-user', '--pid', '--fork', '--kill-child'];
const skip = spawnSync('unshare', [...asInit, 'true']).status !== 0 && 'this host allows no PID namespace';
const anyPorts = ['listen', 'web', 'admin'].flatMap((port) => [`--${port}`, '127.0.0.1:0']);
const manifests = ['agones/fleet', 'statefulset/statefulset'].map((name) => `deploy/kubernetes/${name}.yaml`);

/** @type {(text: string, pattern: RegExp) => number} */
const number = (text, pattern) => Number(text.match(pattern)[1]);

/** Runs the program as PID 1, and sends SIGTERM while it waits to read the pipe `name`. */
async function stopWhileReading(t, name, argsFor) {
  const folder = mkdtempSync(join(tmpdir(), 'pitwall-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, name);
  execFileSync('mkfifo', [path]);
  const run = new Run(t, 'unshare', [...asInit, pitwall, ...argsFor(path, folder)]);
  const pipe = await until(() => {
    assert.equal(run.status, undefined, run.err);
    try {
      return openSync(path, constants.O_WRONLY | constants.O_NONBLOCK);
    } catch {
      return false; // It has no reader yet.
    }
  });
  const { pid } = run.child;
  process.kill(parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')), 'SIGTERM');
  return { pipe, ended: () => until(() => run.status !== undefined).then(() => run.status) };
}

test('As PID 1 a server that is still reading its config stops on SIGTERM', { skip }, async (t) => {
  const { pipe, ended } = await stopWhileReading(t, 'slow.toml', (path) => ['serve', '--config', path]);
  assert.equal(await ended(), 0);
  closeSync(pipe);
});

test('As PID 1 a server with its ports open drains on a SIGTERM from before it was ready', { skip }, async (t) => {
  const args = (path, folder) => ['serve', ...anyPorts, '--content', folder, '--open-track', 'slow'];
  const { pipe, ended } = await stopWhileReading(t, 'slow.track.json', args);
  writeSync(pipe, readTree('tests/protocol/content/sprint.track.json'));
  closeSync(pipe);
  assert.equal(await ended(), 0);
});

test('As PID 1 any other command stops on SIGTERM', { skip }, async (t) => {
  const { pipe, ended } = await stopWhileReading(t, 'slow.car.json', (path) => ['check', path]);
  assert.equal(await ended(), 143);
  closeSync(pipe);
});

test('By default a drain lets a race run for as long as it takes', async (t) => {
  const server = await Server.start(t);
  const match = await server.create({ track: 'oval', seats: 1, bots: 1, laps: 99 });
  await until(async () => (await server.show(match)).frame > 0);
  server.child.kill('SIGTERM');
  await sleep(30_000);
  assert.equal((await server.show(match)).state, 'running');
  server.child.kill('SIGTERM');
  assert.equal(await server.ended, 0);
});

test('A drain ends a lobby that never fills, and the server exits', async (t) => {
  const server = await Server.start(t);
  const match = await server.create({ seats: 2, lobby_timeout_s: 3600 });
  bot(t, server.listen, match.tickets[0]);
  await until(async () => (await server.show(match)).connected === 1);
  server.child.kill('SIGTERM');
  await until(() => server.status !== undefined);
  assert.equal(server.status, 0);
});

test('A server that lingers shows a scrape that it has drained, until a second signal', async (t) => {
  const server = await Server.start(t, { PITWALL_DRAIN_LINGER_S: 3600 });
  server.child.kill('SIGTERM');
  await sleep(4000); // Past its farewell to open connections.
  const metrics = await server.metrics();
  assert.equal(metrics.pitwall_draining, 1);
  assert.equal(metrics['pitwall_matches{state="running"}'], 0);
  server.child.kill('SIGTERM');
  await until(() => server.status !== undefined);
  assert.equal(server.status, 0);
});

test('The pods of both manifests linger for two scrapes', () => {
  const scrapeS = number(readTree('deploy/prometheus/kubernetes.yml'), /scrape_interval: (\d+)s/);
  for (const manifest of manifests) {
    assert(number(readTree(manifest), /PITWALL_DRAIN_LINGER_S, value: "(\d+)"/) > 2 * scrapeS, manifest);
  }
});

test('The manifests and the documented docker run wait for the longest race on a built-in track', () => {
  const metres = [...readTree('docs/tracks.md').matchAll(/^\| `\w+` \| (\d+) m,/gm)].map((row) => Number(row[1]));
  const [rounds, laps] = [5, 99];
  const longestS = rounds * (30 + laps * Math.max(...metres));
  assert(longestS > 0);

  for (const name of manifests) {
    const manifest = readTree(name);
    const drainS = number(manifest, /PITWALL_DRAIN_GRACE_S, value: "(\d+)"/);
    const deliveryS = number(manifest, /PITWALL_DELIVERY_WAIT_S, value: "(\d+)"/);
    assert(drainS > longestS, name);
    if (manifest.includes('emptyDir')) assert(deliveryS > 12 * 3600, `${name} drops replays in a short outage`);
    assert(number(manifest, /terminationGracePeriodSeconds: (\d+)/) > drainS + deliveryS, name);
    assert.match(manifest, /eviction: \{safe: OnUpgrade\}|safe-to-evict: "false"/);
  }
  const compose = readTree('deploy/compose.yaml');
  assert.doesNotMatch(compose, /DRAIN_GRACE/);
  assert(3600 * number(compose, /stop_grace_period: (\d+)h/) > longestS);
  assert(number(readTree('docs/deploy.md'), /docker run .*--stop-timeout (\d+)/) > longestS);
});
