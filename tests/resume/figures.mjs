// Usage: figures.mjs MATCHES SEATS
// Each match has one networked player, and the server's bots in its other seats.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { owning, until } from '../fleet/harness.mjs';
import { Host } from './hosts.mjs';

const [count, seats] = process.argv.slice(2).map(Number);
assert(count >= 1 && seats >= 1, 'MATCHES and SEATS are whole numbers');

/** In nanoseconds: of all threads, and of those that write journals. */
function cpuOf({ child }) {
  const cpu = { all: 0, journal: 0 };
  for (const task of readdirSync(`/proc/${child.pid}/task`)) {
    const read = (name) => readFileSync(`/proc/${child.pid}/task/${task}/${name}`, 'utf8');
    const ns = parseInt(read('schedstat'));
    cpu.all += ns;
    if (/^(inputs|lobbies)$/.test(read('comm').trim())) cpu.journal += ns;
  }
  return cpu;
}

await owning(async (owner) => {
  const env = { PITWALL_RESUME_COUNTDOWN_S: '0', PITWALL_MAX_MATCHES: String(count) };
  const [first, second] = [await Host.open(owner, env), await Host.open(owner, env)];
  const matches = [];
  while (matches.length < count) {
    matches.push(await first.server.create({ track: 'oval', seats, bots: seats - 1, laps: 20, seed: matches.length }));
    // Real players have machines of their own. These simulate too, and would starve the server.
    setPriority(first.player(matches.at(-1).tickets[0]).child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    await sleep(4000 / count); // So that they stand at every distance from a keyframe.
  }
  for (const match of matches) await first.reaches(match, 300);

  const before = cpuOf(first.server);
  await sleep(8000);
  const after = cpuOf(first.server);
  const share = (after.journal - before.journal) / (after.all - before.all);
  console.log(`${count} matches of ${seats} cars. ` +
    `The journal's threads take ${(100 * share).toFixed(1)}% of the server's CPU time.`);

  const resumes = [];
  for (const signal of ['SIGKILL', 'SIGUSR1', 'SIGKILL']) {
    const stopped = performance.now();
    await first.stop(signal);
    const started = performance.now();
    await first.start();
    await until(async () => (await first.server.metrics()).pitwall_pause_seconds_count === count);
    resumes.push(performance.now() - started);
    console.log(`${signal}: gone in ${(started - stopped).toFixed(0)} ms; serving ${first.startMs.toFixed(0)} ms ` +
      `after the new process began, and every race going on after ${resumes.at(-1).toFixed(0)} ms.`);
    await sleep(1500);
  }

  const exited = first.server.ended;
  for (const match of matches) {
    const answer = await first.move(match, second);
    assert.equal(answer.status, 200, await answer.text());
  }
  const pauses = await until(() => {
    const found = [...second.server.err.matchAll(/after a pause of (\d+) ms/g)].map(([, ms]) => Number(ms));
    return found.length === count && found.sort((a, b) => a - b);
  });
  first.server.child.kill('SIGTERM');
  await exited;
  console.log(`A move pauses its race for ${pauses[count >> 1]} ms at the median, and ${pauses.at(-1)} ms at most.`);
  assert(share <= 0.05 && Math.max(...resumes) < 2000 && pauses.at(-1) < 1000, 'the limits are 5%, 2 s and 1 s');
});
