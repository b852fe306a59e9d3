import assert from 'node:assert/strict';
import { createHash, createHmac } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { Run, listen, pitwall, until } from '../fleet/harness.mjs';
import { Receiver, newFolder, newSecret, play, serve, stop } from './receiver.mjs';

const digest = (name, data, encoding = 'hex') => createHash(name).update(data).digest(encoding);
const hmac = (key, text) => createHmac('sha256', key).update(text).digest();

/** Signature Version 4 of a PUT, as a store works it out from what arrives. */
function s3Signature({ url, headers, body }, signed, region, secret) {
  const escape = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  const path = encodeURIComponent(decodeURIComponent(url)).replaceAll('%2F', '/').replace(/[!'()*]/g, escape);
  const lines = signed.map((name) => `${name}:${headers[name]}\n`).join('');
  const canonical = ['PUT', path, '', lines, signed.join(';'), digest('sha256', body)].join('\n');
  const scope = [headers['x-amz-date'].slice(0, 8), region, 's3', 'aws4_request'];
  const text = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope.join('/'), digest('sha256', canonical)].join('\n');
  return hmac(scope.reduce(hmac, `AWS4${secret}`), text).toString('hex');
}

/** As the strictest stores do: one with Object Lock, and one that wants each header signed. */
function checkS3Upload(upload, { id, secret, token, region = 'us-east-1' }) {
  const { headers, body } = upload;
  const form = /^AWS4-HMAC-SHA256 Credential=(.+)\/\d{8}\/(.+)\/s3\/aws4_request, SignedHeaders=(.+), Signature=(.+)$/;
  const [, givenId, givenRegion, names, signature] = headers.authorization.match(form);
  assert.deepEqual([givenId, givenRegion, headers['x-amz-security-token']], [id, region, token]);
  const amazons = Object.keys(headers).filter((name) => name.startsWith('x-amz-'));
  assert.deepEqual(names.split(';'), ['content-md5', 'content-type', 'host', ...amazons.sort()]);
  assert.equal(headers['content-md5'], digest('md5', body, 'base64'));
  assert.equal(headers['x-amz-content-sha256'], digest('sha256', body));
  assert.equal(signature, s3Signature(upload, names.split(';'), region, secret));
}

/** Settings whose values are files. `write` replaces them, each at once. */
function secretFiles(values) {
  const folder = newFolder();
  const write = (changed) => {
    for (const [name, value] of Object.entries(changed)) {
      writeFileSync(join(folder, 'draft'), `${value}\n`);
      renameSync(join(folder, 'draft'), join(folder, name));
    }
  };
  write(values);
  const settings = Object.fromEntries(Object.keys(values).map((name) => [`PITWALL_${name}_FILE`, join(folder, name)]));
  return { write, settings };
}

/** An attempt that began after now: the next may have been on its way. */
async function laterAttempt(receiver) {
  const index = receiver.requests.length + 1;
  return until(() => receiver.requests[index]);
}

test("These tests' own signature is the one that Amazon publishes", () => {
  const body = 'Welcome to Amazon S3.';
  const headers = {
    date: 'Fri, 24 May 2013 00:00:00 GMT',
    host: 'examplebucket.s3.amazonaws.com',
    'x-amz-content-sha256': digest('sha256', body),
    'x-amz-date': '20130524T000000Z',
    'x-amz-storage-class': 'REDUCED_REDUNDANCY',
  };
  const secret = 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY';
  assert.equal(
    s3Signature({ url: '/test$file.text', headers, body }, Object.keys(headers), 'us-east-1', secret),
    '98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd',
  );
});

test('An S3 upload is signed over its type, its checksum and its path, however that is typed', async (t) => {
  const store = await Receiver.start(t);
  const key = { id: 'id', secret: 'se/sa+me:1', token: 'for/now==', region: 'north' };
  const server = await serve(t, {
    PITWALL_UPLOAD_URL: `${store.url}/bucket/eu=1/a+b(c)/%c3%a9%20%7e`,
    PITWALL_S3_ACCESS_KEY_ID: key.id,
    PITWALL_S3_SECRET_ACCESS_KEY: key.secret,
    PITWALL_S3_SESSION_TOKEN: key.token,
    PITWALL_S3_REGION: key.region,
    http_proxy: (await Receiver.start(t, { status: 502 })).url,
  });
  // The second may come on the first one's connection.
  for (const match of [await play(server), await play(server)]) {
    const [upload] = await store.accepted(match);
    assert.equal(decodeURIComponent(upload.url), `/bucket/eu=1/a+b(c)/é ~/${match.id}.pwr`);
    checkS3Upload(upload, key);
  }
});

test('Each attempt reads the S3 key from its files, and keeps the last while one is missing', async (t) => {
  const store = await Receiver.start(t, { status: 403 });
  const values = ({ id, secret, token }) => ({
    S3_ACCESS_KEY_ID: id,
    S3_SECRET_ACCESS_KEY: secret,
    S3_SESSION_TOKEN: token,
  });
  const [expired, fresh] = ['1', '2'].map((n) => ({ id: `id-${n}`, secret: `sesame-${n}`, token: `token-${n}` }));
  const files = secretFiles(values(expired));
  const server = await serve(t, files.settings, { PITWALL_UPLOAD_URL: `${store.url}/bucket` });
  await play(server);
  checkS3Upload(await laterAttempt(store), expired);
  files.write(values(fresh));
  checkS3Upload(await laterAttempt(store), fresh);
  rmSync(files.settings.PITWALL_S3_SECRET_ACCESS_KEY_FILE);
  checkS3Upload(await laterAttempt(store), fresh);
  await until(() => /keeping the credentials.*s3_secret_access_key.*cannot open/.test(server.err));
  assert.doesNotMatch(server.err, /sesame|token-/);
});

test('Each attempt reads the URLs, the bearer token and the webhook secret from their files', async (t) => {
  const [hooks, store] = [await Receiver.start(t, { status: 401 }), await Receiver.start(t, { status: 401 })];
  const values = (word) => ({
    WEBHOOK_URL: `${hooks.url}/hook?key=${word}`,
    WEBHOOK_SECRET: newSecret(),
    UPLOAD_URL: `${store.url}/?sig=${word}`,
    UPLOAD_TOKEN: `${word}\r\nX-Added: 1`,
  });
  const files = secretFiles(values('old'));
  const match = await play(await serve(t, files.settings));
  const fresh = values('new');
  files.write(fresh);

  const [webhook, upload] = await Promise.all([laterAttempt(hooks), laterAttempt(store)]);
  const key = Buffer.from(fresh.WEBHOOK_SECRET.slice('whsec_'.length), 'base64');
  const mac = hmac(key, `end_${match.id}.${webhook.headers['webhook-timestamp']}.${webhook.body}`);
  assert.equal(webhook.url, '/hook?key=new');
  assert.equal(webhook.headers['webhook-signature'], `v1,${mac.toString('base64')}`);
  assert.equal(upload.url, `/${match.id}.pwr?sig=new`);
  assert.equal(upload.headers.authorization, 'Bearer new  X-Added: 1');
});

for (const [form, inAnHour] of [
  ['seconds', () => '3600'],
  ['a date', () => new Date(Date.now() + 3_600_000).toUTCString()],
]) {
  test(`Retry-After in ${form} holds back all that is for that receiver, and nothing else`, async (t) => {
    const [hooks, store] = [await Receiver.start(t, { status: 429 }), await Receiver.start(t)];
    hooks.headers = { 'Retry-After': inAnHour() };
    const server = await serve(t, hooks.webhooks, store.uploads, { PITWALL_DELIVERY_WAIT_S: '100' });
    const matches = [await play(server)];
    await until(() => server.err.includes('trying again'));
    hooks.status = 200;
    for (let i = 0; i < 3; ++i) await store.accepted((matches[i + 1] = await play(server)));
    assert.equal(hooks.requests.length, 1);

    // The disk may die with the process, so a shutdown asks once more.
    server.child.kill('SIGTERM');
    for (const match of matches) await hooks.accepted(match);
  });
}

test('Deliveries go on by themselves once the time of a Retry-After is over', async (t) => {
  const hooks = await Receiver.start(t, { status: 503 });
  hooks.headers = { 'Retry-After': '2' };
  const server = await serve(t, hooks.webhooks);
  const first = await play(server);
  await until(() => server.err.includes('trying again'));
  hooks.status = 200;
  const [taken] = await hooks.accepted(await play(server));
  assert(taken.at - hooks.requests[0].at >= 1990);
  await hooks.accepted(first);
});

test('No request goes to a proxy that a variable names, or follows a redirect', async (t) => {
  const [hooks, elsewhere] = [await Receiver.start(t, { status: 307 }), await Receiver.start(t)];
  hooks.headers = { Location: elsewhere.url };
  const proxies = { http_proxy: elsewhere.url, all_proxy: elsewhere.url, ALL_PROXY: elsewhere.url };
  const server = await serve(t, hooks.webhooks, hooks.uploads, proxies);
  await play(server);
  for (const kind of ['webhook', 'upload']) {
    await until(() => server.err.includes(`its ${kind} failed: the answer was 307`));
  }
  assert.equal(await new Run(t, pitwall, ['health', '--admin', server.admin], proxies).ended, 0);
  assert.deepEqual(elsewhere.requests, []);
});

test('A request that is never answered holds up no exit, and its delivery is kept', async (t) => {
  let asked = false;
  const port = await listen(t, createServer(() => (asked = true)));
  const folder = { PITWALL_REPLAYS: newFolder() };
  const hooks = await Receiver.start(t);
  const mute = { PITWALL_WEBHOOK_URL: `http://127.0.0.1:${port}/hook`, PITWALL_DELIVERY_TIMEOUT_S: '3600' };
  const server = await serve(t, folder, hooks.webhooks, mute);
  const match = await play(server);
  await until(() => asked);
  await stop(server);
  assert.equal(server.status, 0);
  await serve(t, folder, hooks.webhooks);
  await hooks.accepted(match);
});
