// What a server's memory is after orders that are as large as it takes, and after many matches.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Server, until } from './harness.mjs';

const orderBytes = 16_000_000;
const filled = (open, item, close) => open + item.repeat(Math.floor(orderBytes / item.length)) + close;
const inMesh = (item) =>
  filled('{"track":{"bodies":[{"shapes":[{"mesh":{"vertices":[', `${item},`, `${item}]}}]}]}}`);
const status = (server) => readFileSync(`/proc/${server.child.pid}/status`, 'utf8');
const peakBytes = (server) => 1024 * Number(status(server).match(/VmHWM:\s+(\d+)/)[1]);
// A sanitizer keeps freed memory, and as much again of its own.
const sanitized = (server) => Number(status(server).match(/VmSize:\s+(\d+)/)[1]) > 2 ** 32;

for (const [what, order, cause] of [
  ['empty lists', filled('[', '[],', '[]]'), /holds more than 400000 values/],
  ['empty route points', filled('{"track":{"route":[', '{},', '{}]}}'), /holds more than 400000 values/],
  ['empty vertices', inMesh('[]'), /vertices\[0\]: must be a list of three numbers/],
  ['vertices', inMesh('[0,0,0]'), /route: is missing/],
  ['line ends', filled('{', '\n', '?'), /gap that is too long/],
  ['text with no end', filled('{"track":"', 'a', ''), /track: has a string, comment or gap that is too long/],
]) {
  test(`An order of 16 MB of ${what} is refused in bounded memory`, async (t) => {
    const server = await Server.start(t);
    const before = peakBytes(server);
    const response = await server.call('POST', '/v1/matches', order);
    assert.equal(response.status, 400);
    assert.match((await response.json()).error, cause);
    const growth = peakBytes(server) - before;
    t.diagnostic(`${Math.round(growth / 1e6)} MB`);
    assert(growth < 8 * orderBytes || sanitized(server), `the peak grew by ${growth} bytes`);
  });
}

test('Matches that have ended give their memory back', async (t) => {
  const server = await Server.start(t, { PITWALL_MAX_TICK_LOAD: 0 });
  const resident = () => 1024 * Number(status(server).match(/VmRSS:\s+(\d+)/)[1]);
  const race = async (times) => {
    for (let i = 0; i < times; i++) {
      const match = await server.create({ seats: 8, bots: 8 });
      await until(async () => (await server.show(match)).frame > 0);
      await (await server.call('DELETE', `/v1/matches/${match.id}`)).text();
    }
  };
  await race(2);
  const before = resident();
  await race(20);
  // Without a release, these 20 keep some 40 MB.
  await until(() => resident() - before < 10e6 || sanitized(server));
});
