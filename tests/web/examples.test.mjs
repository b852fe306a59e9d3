// Each example is copied out of the tree, built against the installed or packed library as its docs
// say, and plays a match on a real server.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';

import { bot, inTree, listen, Run, Server, until } from '../fleet/harness.mjs';
import { buildFolder, launchBrowser, openPage, packageUrl, patient, run, scratch, webFolder } from './harness.mjs';

const examples = inTree('examples/clients');
const packed = join(webFolder, readdirSync(webFolder).find((name) => name.endsWith('.tgz')));

function copyExample(t, name) {
  const folder = scratch(t);
  cpSync(join(examples, name), folder, { recursive: true });
  return folder;
}

async function buildWithCmake(t, name, prefix) {
  const folder = copyExample(t, name);
  await run(folder, 'cmake', '-B', 'build', '-G', 'Ninja', `-DCMAKE_PREFIX_PATH=${prefix}`);
  await run(folder, 'cmake', '--build', 'build');
  return join(folder, 'build/play');
}

async function buildWithNpm(t, name) {
  const folder = copyExample(t, name);
  await run(folder, 'npm', 'install', '--prefer-offline', '--ignore-scripts', '--no-audit', packed);
  await run(folder, 'npm', 'run', 'build');
  return folder;
}

/** The line that each seat's example should print, and the seats whose boost acted. */
async function outcome(server, match) {
  const { hash, results } = await until(async () => {
    const status = await server.show(match);
    return status.state === 'finished' && status;
  });
  const { Replay } = await import(packageUrl);
  const replay = await Replay.open(new Uint8Array(
    await (await server.call('GET', `/v1/matches/${match.id}/replay`)).arrayBuffer()));
  const boosts = replay.inputs().filter(({ skill, effect }) => skill === 'boost' && effect === 'acted');
  return {
    hash,
    lines: results.sort((a, b) => a.seat - b.seat).map(({ rank }) => `rank ${rank}, hash ${hash}`),
    boosted: [...new Set(boosts.map(({ seat }) => seat))].sort(),
  };
}

test('each example is under 50 lines', () => {
  const sources = readdirSync(examples, { recursive: true }).filter((path) => /\.(c|cpp|cs|ts)$/.test(path));
  assert.equal(sources.length, 5);
  for (const path of sources) assert(readFileSync(join(examples, path), 'utf8').split('\n').length <= 50, path);
});

test('C and C++ and C# and Node finish one match with the hash of the server', async (t) => {
  const prefix = scratch(t);
  await run(prefix, 'cmake', '--install', buildFolder, '--prefix', prefix, '--component', 'development');
  const [c, cpp] = [await buildWithCmake(t, 'c', prefix), await buildWithCmake(t, 'cpp', prefix)];
  const csharp = copyExample(t, 'csharp');
  const binding = join(prefix, 'share/pitwall/csharp');
  await run(csharp, 'mcs', '-warnaserror', 'Play.cs', ...readdirSync(binding).map((name) => join(binding, name)));
  const node = await buildWithNpm(t, 'node');

  const server = await Server.start(t, patient);
  const match = await server.create({ seats: 4, pace: 'fast' });
  const [host, port] = server.listen.split(':');
  const { tickets } = match;
  const players = [
    new Run(t, c, [host, port, tickets[0]]),
    new Run(t, cpp, [host, port, tickets[1]]),
    new Run(t, 'mono', [join(csharp, 'Play.exe'), host, port, tickets[2]], { LD_LIBRARY_PATH: join(prefix, 'lib') }),
    new Run(t, 'node', [join(node, 'play.js'), `ws://${server.web}/play`, tickets[3]]),
  ];
  await Promise.all(players.map(async (player) => assert.equal(await player.ended, 0, player.err)));
  const { lines, boosted } = await outcome(server, match);
  assert.deepEqual(players.map(({ out }) => out.trim()), lines);
  assert.deepEqual(boosted, [0, 1, 2, 3]);
});

test('a browser client and a native one finish one match with the same hash', async (t) => {
  const game = await buildWithNpm(t, 'three');
  const types = { '/index.html': 'text/html', '/game.js': 'text/javascript', '/pitwall.wasm': 'application/wasm' };
  const port = await listen(t, createServer((request, response) => {
    const path = request.url.split('?')[0];
    if (!types[path]) response.writeHead(204).end();
    else response.writeHead(200, { 'content-type': types[path] }).end(readFileSync(join(game, path)));
  }));
  const page = await openPage(t, await launchBrowser(t), { viewport: { width: 96, height: 64 } });

  const server = await Server.start(t, patient);
  const match = await server.create({ seats: 2, pace: 'fast' });
  const query = new URLSearchParams({ server: `ws://${server.web}/play`, ticket: match.tickets[0] });
  await page.addInitScript(() => setInterval(() => dispatchEvent(new KeyboardEvent('keydown', { key: ' ' })), 20));
  await page.goto(`http://127.0.0.1:${port}/index.html?${query}`, { waitUntil: 'commit' });
  const native = await bot(t, server.listen, match.tickets[1]).json();
  await page.waitForFunction(() => document.title.startsWith('rank'));

  const { hash, lines, boosted } = await outcome(server, match);
  assert.deepEqual([await page.title(), native.hash, native.desyncs], [lines[0], hash, 0]);
  assert(boosted.includes(0));
  assert.deepEqual(page.seen.errors, []);
});
