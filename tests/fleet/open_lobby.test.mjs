import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { Server, patient, until } from './harness.mjs';

const [greedy, other] = ['127.0.0.2', '127.0.0.3'];

function post(t, server, localAddress, path, headers) {
  const sent = request(`http://${server.web}/lobby${path}`, { method: 'POST', localAddress, headers, agent: false });
  t.after(() => sent.destroy());
  return sent.on('error', () => {});
}

const statusOf = async (sent) => (await once(sent, 'response'))[0].statusCode;

test('One address that uses up its limits shuts no other out', async (t) => {
  const server = await Server.start(t, patient);
  const checkPath = '/rules/battle/check';
  for (let stalled = 0; stalled < 4; ++stalled) {
    await once(post(t, server, greedy, checkPath, { Expect: '100-continue', 'Content-Length': 9 }), 'continue');
  }
  const check = (from) => statusOf(post(t, server, from, checkPath).end('{"choices": {}}'));
  assert.deepEqual([await check(greedy), await check(other)], [429, 200]);

  const order = (from) => statusOf(post(t, server, from, '/matches').end('{"track": "sprint", "friends": true}'));
  // However slowly they are answered, the limit on live matches is met by then.
  let status;
  for (let count = 0; count < 17 && status !== 429; ++count) status = await order(greedy);
  assert.deepEqual([status, await order(other)], [429, 201]);
});

test('The open lobby says where players find a match that has moved, and names no admin port', async (t) => {
  const [source, target] = await Promise.all([Server.start(t, patient), Server.start(t, patient)]);
  const matches = `http://${source.web}/lobby/matches`;
  const { id } = await (await fetch(matches, { method: 'POST', body: '{"track": "sprint", "friends": true}' })).json();
  const move = () => source.call('POST', `/v1/matches/${id}/move`, JSON.stringify({ to: `http://${target.admin}` }));
  await until(async () => (await move()).ok);
  for (const [method, tail] of [['GET', ''], ['GET', '/replay'], ['POST', '/start']]) {
    const answer = await fetch(`${matches}/${id}${tail}`, { method });
    assert.deepEqual([answer.status, await answer.json()], [410, {
      error: 'the match has moved to another server',
      reason: 'moved',
      listen_url: `tcp://${target.listen}`,
      web_url: `ws://${target.web}/play`,
    }]);
  }
  assert.equal((await fetch(`${matches}/${id}/again`, { method: 'POST' })).status, 201);
});
