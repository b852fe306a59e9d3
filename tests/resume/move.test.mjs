import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratchFolder } from '../evidence/killings.mjs';
import { Run, listen, stateHome, until } from '../fleet/harness.mjs';
import { Host, audit, webhookReceiver } from './hosts.mjs';

const race = { seats: 2, bots: 1, rounds: 2 };

async function racing(host, order = race) {
  const match = await host.server.create(order);
  const player = host.player(match.tickets[0]);
  await host.reaches(match, 30);
  return { match, player };
}

/** Before a host's admin port. What `loses` names goes missing of a hand-over: its `request` or its `answer`. */
async function faultyLink(t, host) {
  const link = { loses: 'request', puts: 0, calls: 0 };
  const port = await listen(t, createServer((request, response) => {
    const loses = request.method === 'PUT' && link.loses;
    link.calls++;
    if (request.method === 'PUT') link.puts++;
    if (loses === 'request') return response.destroy();
    const { method, headers } = request;
    request.pipe(httpRequest(host.url + request.url, { method, headers }, (answer) =>
      loses ? response.destroy() : answer.pipe(response.writeHead(answer.statusCode, answer.headers))));
  }));
  return Object.assign(link, { url: `http://127.0.0.1:${port}` });
}

async function refusalOf(source, match, to) {
  const response = await source.move(match, to);
  const { reason, error } = await response.json();
  return `${response.status} ${reason}: ${error}`;
}

test('Moves', { concurrency: true }, (all) => Promise.all([
  all.test('Clients follow a match there and back, and only its last server reports it', async (t) => {
    const [ours, theirs] = [await webhookReceiver(t), await webhookReceiver(t)];
    const first = await Host.open(t, ours.env);
    // It shares the fleet's signing key, and has a key for tickets of its own.
    const second = await Host.open(t, {
      ...theirs.env, XDG_STATE_HOME: scratchFolder(t), PITWALL_SIGNING_KEY: join(stateHome, 'pitwall/signing.key'),
    });
    const { match, player } = await racing(second, { ...race, rounds: 3 });
    assert.deepEqual(await (await second.move(match, first)).json(),
      { id: match.id, state: 'moved', moved_to: first.url });
    const gone = await second.server.call('GET', `/v1/matches/${match.id}`);
    assert.deepEqual([gone.status, (await gone.json()).moved_to], [410, first.url]);
    assert.deepEqual([readdirSync(second.path('.open')), existsSync(second.path(`${match.id}.pwr`))], [[], false]);
    const spectator = second.player(match.spectator_ticket, `ws://${second.web}`);
    await until(async () => (await first.server.show(match)).spectators === 1);
    for (const [from, to] of [[first, second], [second, first]]) {
      await until(async () => !(await from.server.show(match)).paused);
      assert.equal((await from.move(match, to)).status, 200);
    }

    const { pauses } = await audit(t, first.path(`${match.id}.pwr`), [player, spectator]);
    assert.deepEqual(pauses.map(({ cause }) => cause), ['move', 'move', 'move']);
    assert.deepEqual([(await ours.of(match)).length, theirs.events.size], [1, 0]);
  }),

  all.test('A move that is refused leaves the race running, with no pause', async (t) => {
    const source = await Host.open(t);
    const stranger = await Host.open(t, { XDG_STATE_HOME: scratchFolder(t) });
    const guarded = await Host.open(t, { PITWALL_ADMIN_TOKEN: 'another' });
    const match = await source.server.create({ track: 'oval', seats: 1, bots: 1, laps: 50 });
    await until(() => existsSync(source.path(`${match.id}.pwr`)));
    const refusal = (to) => refusalOf(source, match, to);
    assert.match(await refusal(stranger), /^409 config: .*signed by a key that this server does not trust/);
    assert.match(await refusal(guarded), /^409 refused: .*answered 401/);
    assert.match(await refusal(source), /^409 conflict: .*has the match already/);
    assert.match(await refusal('ftp://nowhere'), /^400 undefined: to: /);
    await stranger.stop();
    assert.match(await refusal(stranger), /^409 unreachable: /);
    assert.equal((await source.move({ id: 'absent' }, guarded)).status, 404);
    assert.equal((await source.server.call('POST', '/v1/moves', 'noise')).status, 400);
    const metrics = await source.server.metrics();
    assert.deepEqual([metrics.pitwall_pause_seconds_count, metrics.pitwall_paused_matches], [0, 0]);
    assert.equal((await source.server.show(match)).state, 'running');
  }),

  all.test('After the hand-over it stays paused, through a kill, and then starts once', async (t) => {
    const hooks = await webhookReceiver(t);
    const [source, target] = [await Host.open(t, hooks.env), await Host.open(t, hooks.env)];
    const link = await faultyLink(t, target);
    const { match, player } = await racing(source);
    assert.equal((await source.move(match, link)).status, 202);
    await until(() => player.err.includes('paused') && link.puts > 2);
    assert.equal((await source.server.show(match)).paused, true);
    assert.equal((await source.server.call('DELETE', `/v1/matches/${match.id}`)).status, 409);
    await source.stop();
    link.loses = 'answer';
    await source.start();
    await until(async () => (await target.server.show(match)).state === 'running');
    assert.equal((await source.server.show(match)).reason, 'moving');
    link.loses = undefined;

    await audit(t, target.path(`${match.id}.pwr`), [player]);
    assert.equal((await target.server.metrics())['pitwall_resumed_matches_total{cause="move"}'], 1);
    assert.equal((await hooks.of(match)).length, 1);
  }),

  all.test('A move sends neither a ticket nor the admin token in clear, if they have TLS here', async (t) => {
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(scratchFolder(t), name));
    assert.equal(await new Run(t, 'openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256',
      '-nodes', '-keyout', key, '-out', cert, '-subj', '/CN=localhost',
      '-addext', 'subjectAltName=IP:127.0.0.1']).ended, 0);
    const tlsOn = (ports, env) =>
      Host.open(t, { PITWALL_TLS_CERT: cert, PITWALL_TLS_KEY: key, PITWALL_TLS_PORTS: ports, ...env });
    const source = await tlsOn('listen,web', { PITWALL_MOVE_CA: cert });
    const match = await source.server.create(race);
    for (const port of ['listen', 'web']) {
      assert.match(await refusalOf(source, match, await tlsOn(port)), /^409 insecure: .*tickets/);
    }
    const target = await tlsOn('listen,web,admin');
    const link = await faultyLink(t, target);
    // The same address, in a spelling that the server does not know for loopback.
    const far = link.url.replace('127.0.0.1', '127.1');
    assert.match(await refusalOf(source, match, far), /^409 insecure: .*admin token/);
    assert.equal(link.calls, 0);
    const player = source.player(match.tickets[0], `tls://${source.listen}`, '--ca', cert);
    await source.reaches(match, 30);
    assert.equal((await source.move(match, target.url.replace('http:', 'https:'))).status, 200);
    assert.equal((await audit(t, target.path(`${match.id}.pwr`), [player])).pauses.length, 1);
  }),

  all.test('A match is handed over only to a public_admin that has answered', async (t) => {
    const dead = await listen(t, createServer((_, response) => response.destroy()));
    const source = await Host.open(t);
    const target = await Host.open(t, { PITWALL_PUBLIC_ADMIN: `http://127.0.0.1:${dead}` });
    const match = await source.server.create({ seats: 1 });
    assert.match(await refusalOf(source, match, target), /^409 unreachable: /);
    await target.stop();
    await target.start({ PITWALL_PUBLIC_ADMIN: target.url });
    const balancer = await faultyLink(t, target);
    assert.equal((await (await source.move(match, balancer)).json()).moved_to, target.url);
    assert.deepEqual([balancer.calls, (await target.server.show(match)).state], [1, 'lobby']);
  }),

  all.test('A target that finds the hand-over in a shared folder at its start keeps the match', async (t) => {
    const target = await Host.open(t);
    const source = await Host.open(t, { PITWALL_REPLAYS: target.folder });
    const link = await faultyLink(t, target);
    const match = await source.server.create({ seats: 1, pace: 'fast' });
    assert.equal((await source.move(match, link)).status, 202);
    await Promise.all([source.stop(), target.stop()]);
    await target.start();
    link.loses = undefined;
    await until(async () => (await target.server.metrics())['pitwall_moves_total{outcome="moved"}'] === 1);
    assert.equal((await target.server.show(match)).state, 'lobby');
    await audit(t, target.path(`${match.id}.pwr`), [target.player(match.tickets[0])]);
  }),

  all.test('A hand-over that comes again after its mark has gone does not end the match twice', async (t) => {
    const [source, target] = [await Host.open(t), await Host.open(t)];
    const link = Object.assign(await faultyLink(t, target), { loses: 'answer' });
    const match = await source.server.create({ seats: 1, pace: 'fast' });
    assert.equal((await source.move(match, link)).status, 202);
    await source.stop();
    await audit(t, target.path(`${match.id}.pwr`), [target.player(match.tickets[0])]);
    await until(() => !existsSync(target.path('.open', match.id)));
    rmSync(target.path('.moves', `${match.id}.1.arrived`));
    link.loses = undefined;
    await source.start();
    await until(async () => (await source.server.show(match)).reason === 'moved');
    // A match is listed each time that it is reported.
    const { matches } = await (await target.server.call('GET', '/v1/matches')).json();
    assert.deepEqual(matches.map(({ state }) => state), ['finished']);
  }),

  all.test('A match that comes back without the key of its tickets is aborted, and shown so', async (t) => {
    const [first, second] = [await Host.open(t), await Host.open(t)];
    const link = await faultyLink(t, first);
    const match = await first.server.create({ seats: 1 });
    assert.equal((await first.move(match, second)).status, 200);
    assert.equal((await second.move(match, link)).status, 202);
    await second.stop();
    link.loses = undefined;
    await second.start({ XDG_STATE_HOME: scratchFolder(t) });
    await until(async () => (await second.server.show(match)).reason === 'moved');
    const { state, reason } = await first.server.show(match);
    assert.match(`${state}: ${reason}`, /^aborted: .*tickets\.key/);
  }),

  all.test('The moves that a server reads at once share one limit of bytes', async (t) => {
    const host = await Host.open(t);
    const announce = async (mebibytes) => {
      const headers = { Authorization: 'Bearer sesame', 'Content-Length': mebibytes << 20, Expect: '100-continue' };
      const request = httpRequest(`${host.url}/v1/moves`, { method: 'POST', headers }).on('error', () => {});
      t.after(() => request.destroy());
      const [response] = await Promise.race([once(request, 'continue'), once(request, 'response')]);
      return response?.statusCode ?? 100;
    };
    assert.deepEqual([await announce(100), await announce(100), await announce(20)], [100, 429, 100]);
    assert.equal(await announce(129), 413);
  }),

  ...['another', 'its own'].map((whose) => all.test(`A drain moves races and lobbies to ${whose} folder`, async (t) => {
    const target = await Host.open(t);
    const folder = whose === 'its own' ? { PITWALL_REPLAYS: target.folder } : {};
    const source = await Host.open(t, { PITWALL_MOVE_TO: target.url, ...folder });
    const lobby = await source.server.create({ seats: 1, pace: 'fast' });
    const { match, player } = await racing(source);
    assert.equal(await source.stop('SIGTERM'), 0);
    assert.equal((await target.server.show(lobby)).state, 'lobby');
    await audit(t, target.path(`${lobby.id}.pwr`), [target.player(lobby.tickets[0])]);
    assert.equal((await audit(t, target.path(`${match.id}.pwr`), [player])).pauses.length, 1);
  })),
]));
