// What a server's peak memory is after orders that are as large as it takes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Server } from './harness.mjs';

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
