// The package's connection through a link that a test can cut, block or freeze.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

import { listen, pitwall, Run, Server, until } from '../fleet/harness.mjs';
import { enter, packageUrl, patient, replayOf, scratch, startLink, webFolder } from './harness.mjs';

const { Client } = await import(packageUrl);

async function waitInLobby(t, options) {
  const server = await Server.start(t, patient);
  const link = await startLink(t, server);
  const match = await server.create({ seats: 2 });
  const connection = await enter(t, link.url, { ticket: match.tickets[0], ...options });
  const { client } = connection;
  await until(() => client.status().phase === 'lobby');
  const isBack = () => {
    assert.equal(client.status().done, false);
    return link.pairs.length > 1 && client.status().phase === 'lobby';
  };
  return { link, connection, isBack };
}

/** Moves the package's clock on at once, as a host's sleep does. */
function hostSleeps(t, seconds) {
  const now = performance.now.bind(performance);
  t.mock.method(performance, 'now', () => now() + 1000 * seconds);
}

test('patience is counted from the drop, however long the lobby was silent', async (t) => {
  const { link, connection, isBack } = await waitInLobby(t, { patienceS: 3 });
  await sleep(3500);
  link.cut();
  await Promise.race([until(isBack), connection.ended]);

  link.down = true;
  const cutAt = performance.now();
  link.cut();
  await assert.rejects(connection.ended, { reason: 'connection', message: /lost the connection/ });
  assert(performance.now() - cutAt > 2900);
});

test("a host's sleep costs no patience", async (t) => {
  const { link, connection, isBack } = await waitInLobby(t);
  link.down = true;
  link.cut();
  await until(() => connection.client.status().phase === 'greeting');
  hostSleeps(t, 3600);
  link.down = false;
  await Promise.race([until(isBack), connection.ended]);
});

test('an idle link is kept alive, and one that died in silence is dialled again', async (t) => {
  const { link, connection, isBack } = await waitInLobby(t);
  const before = link.bytesDown;
  hostSleeps(t, 6);
  // More than a WebSocket's own ping.
  await until(() => link.bytesDown > before + 16);
  link.deafen();
  await Promise.race([until(isBack), connection.ended]);
});

test('whoever comes back after the end gets the results, and a player its receipts', async (t) => {
  const server = await Server.start(t, patient);
  const link = await startLink(t, server);
  const match = await server.create({ track: 'oval', seats: 2, bots: 1, laps: 99 });
  const options = { predict: false, patienceS: 600 };
  const player = await enter(t, link.url, { ticket: match.tickets[0], ...options });
  const spectator = await enter(t, link.url, { ticket: match.spectator_ticket, ...options });
  await until(() => [player, spectator].every(({ client }) => client.status().frame > 0));

  link.down = true;
  link.deafen();
  player.client.press('jump');
  await until(async () => (await server.metrics()).pitwall_inputs_total > 0);
  const status = await (await server.call('DELETE', `/v1/matches/${match.id}`)).json();
  assert.equal(player.client.receipts().length, 0);
  link.cut();
  link.down = false;

  const reloaded = await enter(t, link.url, { ticket: player.client.rejoinTicket() });
  const placings = (rows) => rows.map(({ seat, rank }) => [seat, rank]);
  for (const { ended } of [player, spectator, reloaded]) {
    const { endHash, results } = await ended;
    assert.deepEqual([endHash, placings(results)], [status.hash, placings(status.results)]);
  }
  assert.deepEqual(reloaded.client.receipts(), player.client.receipts());
  const folder = scratch(t);
  writeFileSync(join(folder, 'match.pwr'), await replayOf(server, match));
  writeFileSync(join(folder, 'receipts'), player.client.receipts());
  const { public_key: key } = await (await server.call('GET', '/v1/key')).json();
  writeFileSync(join(folder, 'key.pub'), key);
  const verdict = await new Run(t, pitwall, ['verify', '--json', join(folder, 'match.pwr'),
    '--receipts', join(folder, 'receipts'), '--key', join(folder, 'key.pub')]).json();
  assert.deepEqual([verdict.verdict, verdict.receipts], ['holds', 1]);
});

test('a spectator comes back after its ticket has expired, and after the end', async (t) => {
  const server = await Server.start(t, { ...patient, PITWALL_TICKET_TTL_S: '3' });
  const link = await startLink(t, server);
  const match = await server.create({ seats: 2 });
  // On a slow host a ticket may expire before it is shown.
  const { connection, ticket } = await until(async () => {
    const fresh = await (await server.call('POST', `/v1/matches/${match.id}/tickets`)).json();
    const tried = await enter(t, link.url, { ticket: fresh.spectator_ticket, spectate: true, patienceS: 600 });
    await until(() => tried.client.status().phase !== 'greeting');
    return !tried.client.status().done && { connection: tried, ticket: fresh.spectator_ticket };
  });
  await sleep(3100);
  await assert.rejects((await enter(t, link.url, { ticket })).ended, { reason: 'ticket_expired' });

  const dialled = link.pairs.length;
  link.cut();
  const isBack = () => link.pairs.length > dialled && connection.client.status().phase === 'lobby';
  await Promise.race([until(isBack), connection.ended]);

  link.down = true;
  link.cut();
  await server.call('DELETE', `/v1/matches/${match.id}`);
  link.down = false;
  assert.equal((await connection.ended).aborted, true);
});

test('the module may be named by a string', async (t) => {
  const path = join(webFolder, 'package/pitwall.wasm');
  const port = await listen(t, createHttpServer((_, response) => response.end(readFileSync(path))));
  for (const wasm of [path, relative('.', path), pathToFileURL(path).href, `http://127.0.0.1:${port}/`]) {
    assert.equal((await Client.create({ wasm })).status().phase, 'greeting');
  }
  await assert.rejects(Client.create({ wasm: 'absent.wasm' }), /absent\.wasm/);
});
