// Run by `./dev stress soak`.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Run, Server, owning, pitwall, until } from './harness.mjs';

const [minutes, matches] = process.argv.slice(2).map(Number);
assert(minutes > 0 && matches > 0, 'Usage: ./dev stress soak [MINUTES [MATCHES]]');
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const live = (page) => page['pitwall_matches{state="lobby"}'] + page['pitwall_matches{state="running"}'];

/** The server lists the last 1,024 matches. Once that list is full, any growth is a leak. */
async function fillList(server) {
  for (let i = 0; i < 1024; i++) {
    const match = await server.create({ seats: 8, bots: 8 });
    await until(async () => (await server.show(match)).frame > 0);
    await (await server.call('DELETE', `/v1/matches/${match.id}`)).text();
  }
}

async function churn(owner, server) {
  const flags = `--admin ${server.admin} --matches ${matches} --seconds ${Math.ceil(minutes * 60)} --laps 1 --drops 30`;
  const load = new Run(owner, pitwall, ['load', '--json', ...flags.split(' ')]);
  const pages = [];
  while (load.status === undefined) {
    pages.push(await server.metrics());
    server.err = server.err.slice(-10_000);
    if (process.stderr.isTTY) process.stderr.write(`\r${pages.length} of ${minutes * 60} s`);
    await sleep(1000);
  }
  // Status 1 says that ticks were late, which is not what a soak judges.
  assert(load.status <= 1, load.err);
  return pages;
}

/** The mean of a series over each quarter of the run. The first is the warm-up. */
function quarters(pages, series) {
  const part = (index) => pages.slice((index * pages.length) / 4, ((index + 1) * pages.length) / 4);
  return [0, 1, 2, 3].map((index) => mean(part(index).map((page) => page[series])));
}

async function countHolding(owner, server) {
  const folder = `${server.folder}/replays`;
  const files = readdirSync(folder).filter((name) => name.endsWith('.pwr'));
  const verify = new Run(owner, pitwall, ['verify', '--json', ...files.map((name) => `${folder}/${name}`)]);
  await verify.ended;
  const verdicts = verify.out
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const verdict of verdicts) if (verdict.verdict !== 'holds') console.log(verdict);
  return [verdicts.filter(({ verdict }) => verdict === 'holds').length, files.length];
}

await owning(async (owner) => {
  const server = await Server.start(owner, { PITWALL_LOG_LEVEL: 'warn', PITWALL_MAX_TICK_LOAD: 0 });
  const before = await server.metrics();
  await fillList(server);
  const pages = await churn(owner, server);
  await until(async () => live(await server.metrics()) === 0);
  // Time for idle connections to close.
  await sleep(6000);
  const after = await server.metrics();
  server.child.kill('SIGTERM');
  assert.equal(await server.ended, 0, server.err);

  const memory = quarters(pages, 'process_resident_memory_bytes').map((bytes) => bytes / 1e6);
  const descriptors = quarters(pages, 'process_open_fds');
  const [holding, replays] = await countHolding(owner, server);
  const finished = after['pitwall_matches_ended_total{outcome="finished"}'];
  const { pitwall_player_drops_total: drops, pitwall_rejoins_total: rejoins } = after;
  const list = (values) => values.map((value) => value.toFixed(1)).join(', ');
  console.log(`\n${minutes} minutes: ${finished} matches finished, ${drops} drops, ${rejoins} rejoins`);
  console.log(`memory in MB, by quarter: ${list(memory)}`);
  console.log(`descriptors, by quarter:  ${list(descriptors)}`);
  console.log(`descriptors when idle:    ${before.process_open_fds} before, ${after.process_open_fds} after`);
  console.log(`replays that hold:        ${holding} of ${replays}`);

  assert(finished > 0 && drops > 0 && rejoins > 0, 'the run was too short to churn');
  assert(memory[3] <= 1.05 * memory[1], 'memory grew by over 5% from the second quarter to the last');
  assert(after.process_open_fds <= before.process_open_fds, 'descriptors were left open');
  assert(holding === replays && replays >= finished, 'a replay is missing or does not hold');
  assert.equal(after.pitwall_internal_errors_total, 0);
});
