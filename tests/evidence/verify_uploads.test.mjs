import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import { Server, inTree, until } from '../fleet/harness.mjs';

const megabyte = 1 << 20;
const replay = readFileSync(inTree('tests/compatibility/0.1.0/physics-1.pwr'));
const queued = async (server) => (await server.metrics())['pitwall_queue_depth{queue="verify"}'];
const peakBytes = ({ child }) =>
  1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]);

/** Sends the head of an upload. `answer()` gives all that has come back. */
async function beginUpload(t, server, size, headers = '') {
  const [host, port] = server.admin.split(':');
  const socket = connect({ port: Number(port), host, allowHalfOpen: true });
  t.after(() => socket.destroy());
  let answer = '';
  socket.on('data', (bytes) => (answer += bytes)).on('error', () => {});
  await once(socket, 'connect');
  socket.write(`POST /v1/verify HTTP/1.1\r\nHost: ${server.admin}\r\nContent-Length: ${size}\r\n${headers}\r\n`);
  return Object.assign(socket, { answer: () => answer });
}

test('Of 40 uploads at once, all but 4 are refused before their bodies, in bounded memory', async (t) => {
  const server = await Server.start(t);
  const body = Buffer.alloc(16 * megabyte, 1);
  const before = peakBytes(server);
  const uploads = await Promise.all(Array.from({ length: 40 }, () =>
    beginUpload(t, server, body.length, 'Expect: 100-continue\r\n')));
  await until(() => uploads.every((upload) => upload.answer()));
  const admitted = uploads.filter((upload) => !upload.answer().startsWith('HTTP/1.1 429'));
  assert.equal(admitted.length, 4);

  // The refused send theirs all the same.
  for (const upload of uploads) upload.write(body);
  await until(() => admitted.every((upload) => upload.answer().includes('"unusable"')));
  const grown = peakBytes(server) - before;
  t.diagnostic(`the peak grew by ${Math.round(grown / megabyte)} MB`);
  assert(grown < 20 * body.length);
  assert.equal((await server.call('POST', '/v1/verify', 'noise')).status, 200);
});

test('An upload that is broken off or too large gives up its place', async (t) => {
  const server = await Server.start(t, { PITWALL_MAX_VERIFY_BYTES: String(megabyte) });
  const begin = (size) => Promise.all([1, 2, 3, 4].map(() => beginUpload(t, server, size, 'Expect: 100-continue\r\n')));
  const status = async () => (await server.call('POST', '/v1/verify', 'noise')).status;
  const stalled = await begin(1000);
  await until(() => stalled.every((upload) => upload.answer()));
  assert.equal(await status(), 429);
  for (const upload of stalled) upload.destroy();
  await until(async () => (await status()) === 200);
  const huge = await begin(2 * megabyte);
  await until(() => huge.every((upload) => upload.answer().startsWith('HTTP/1.1 413')));
  await until(async () => (await status()) === 200);
});

test('A refused client that reads only after its whole upload can finish it, and so hears why', async (t) => {
  const server = await Server.start(t, { PITWALL_MAX_VERIFY_BYTES: String(16 * megabyte) });
  const tooLarge = await beginUpload(t, server, 32 * megabyte);
  await until(() => tooLarge.answer());
  const admitted = await Promise.all([1, 2, 3, 4].map(() => beginUpload(t, server, 1, 'Expect: 100-continue\r\n')));
  await until(() => admitted.every((upload) => upload.answer()));
  const oneTooMany = await beginUpload(t, server, 16 * megabyte);
  await until(() => oneTooMany.answer());
  // Longer than the server waits for any other client to close.
  await sleep(3000);
  for (const [upload, status] of [[tooLarge, 413], [oneTooMany, 429]]) {
    for (let i = 0; i < 16; i++) await promisify(upload.write).call(upload, Buffer.alloc(megabyte));
    assert(upload.answer().startsWith(`HTTP/1.1 ${status}`));
  }
});

test('A verify stops when its client leaves', async (t) => {
  const server = await Server.start(t, { PITWALL_PACED_FIRST: 'false' });
  // Three that stay keep the one thread busy, so the fourth has left long before its turn is over.
  const staying = [1, 2, 3].map(() => server.call('POST', '/v1/verify', replay));
  await until(async () => (await queued(server)) > 0 || (await server.metrics()).pitwall_verify_seconds_count > 0);
  const leaving = await beginUpload(t, server, replay.length);
  // It closes only its own side, which is all that a server sees of any close, and so can still hear.
  leaving.end(replay);
  await once(leaving, 'close');
  assert.match(leaving.answer(), /^HTTP\/1.1 400.*closed its side before the verdict/s);
  for (const answer of await Promise.all(staying)) assert.equal((await answer.json()).verdict, 'untrusted');
  assert.equal(await queued(server), 0);
});
