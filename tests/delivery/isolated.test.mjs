// Run it under `unshare --map-root-user --mount --net`: it mounts a small disk and its own /etc/hosts.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { Run, pitwall, until } from '../fleet/harness.mjs';
import { Receiver, newFolder, play, serve } from './receiver.mjs';

const sh = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });

assert.deepEqual(networkInterfaces(), {}, 'this needs namespaces of its own');
process.env.PATH += ':/usr/sbin:/sbin';
sh('ip', 'link', 'set', 'lo', 'up');
const hosts = join(newFolder(), 'hosts');
writeFileSync(hosts, '127.0.0.1 two.example hooks.example.\n127.0.0.2 two.example\n');
sh('mount', '--bind', hosts, '/etc/hosts');

function smallDisk(t) {
  const folder = newFolder();
  sh('mount', '-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', folder);
  t.after(() => sh('umount', '--lazy', folder));
  const filler = join(folder, 'filler');
  return {
    settings: { PITWALL_REPLAYS: folder },
    fill(bytesLeft) {
      const { bavail, bsize } = statfsSync(folder);
      try {
        writeFileSync(filler, Buffer.alloc(bavail * bsize - bytesLeft));
      } catch (error) {
        // The server's probe may hold a block just now.
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(filler),
  };
}

async function assertRefused(server) {
  const answer = await server.call('POST', '/v1/matches', JSON.stringify({ track: 'sprint' }));
  assert.equal(answer.status, 429);
  const { reason, error } = await answer.json();
  assert.equal(reason, 'disk');
  assert.match(error, /the replay disk is full/);
}

for (const bytesLeft of [0, 16_384]) {
  test(`A disk with ${bytesLeft} bytes left refuses the very next order, until it has room`, async (t) => {
    const disk = smallDisk(t);
    const server = await serve(t, disk.settings);
    await play(server);
    disk.fill(bytesLeft);
    await assertRefused(server);
    assert.equal((await server.call('GET', '/readyz')).status, 503);
    assert.equal((await server.metrics())['pitwall_match_refusals_total{reason="disk"}'], 1);
    const walkIn = new Run(t, pitwall, ['bot', '--connect', server.listen]);
    assert.notEqual(await walkIn.ended, 0);
    assert.match(walkIn.out + walkIn.err, /the replay disk is full/);
    await assertRefused(await serve(t, disk.settings));

    disk.free();
    await until(async () => (await server.call('GET', '/readyz')).ok);
    assert.equal((await server.show(await play(server))).durable, true);
  });
}

/** A port on 127.0.0.1 that never accepts. Once its queue is full, it does not even shake hands. */
async function silentPort(t, port, { backlog }) {
  const listener = `require('net').createServer().listen({ host: '127.0.0.1', port: ${port}, backlog: ${backlog} },
    () => { require('fs').writeSync(1, '{}\\n'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); })`;
  await new Run(t, process.execPath, ['-e', listener]).firstLine();
  for (let i = 0; i < 2; ++i) {
    const socket = connect(port, '127.0.0.1').on('error', () => {});
    await once(socket, 'connect');
    t.after(() => socket.destroy());
  }
}

for (const [fault, backlog] of [['drops connections', 1], ['takes connections and never answers', 500]]) {
  test(`A receiver gets everything though one of its addresses ${fault}`, async (t) => {
    const hooks = await Receiver.start(t, { host: '127.0.0.2' });
    // So that each delivery must choose an address again.
    hooks.headers = { Connection: 'close' };
    await silentPort(t, hooks.port, { backlog });
    const server = await serve(t, hooks.webhooks, {
      PITWALL_WEBHOOK_URL: `http://two.example:${hooks.port}/hook`,
      PITWALL_DELIVERY_TIMEOUT_S: '1',
    });
    const order = () => server.create({ lobby_timeout_s: 0.01 });
    for (const match of await Promise.all(Array.from({ length: 8 }, order))) await hooks.accepted(match);
  });
}

test('A host with a trailing dot is checked against the name without it', async (t) => {
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=DNS:hooks.example'];
  const pem = sh('openssl', 'req', '-x509', '-newkey', 'ed25519', '-nodes', '-keyout', '-', ...subject);
  const authority = join(newFolder(), 'authority.pem');
  writeFileSync(authority, pem.slice(pem.indexOf('-----BEGIN CERTIFICATE')));
  const hooks = await Receiver.start(t, { pem });
  const url = { PITWALL_WEBHOOK_URL: `https://hooks.example.:${hooks.port}/hook` };
  for (const trust of [{ PITWALL_DELIVERY_CA: authority }, { SSL_CERT_FILE: authority }]) {
    const [webhook] = await hooks.accepted(await play(await serve(t, hooks.webhooks, url, trust)));
    assert.equal(webhook.sni, 'hooks.example');
  }
  const wary = await serve(t, hooks.webhooks, url);
  const match = await play(wary);
  await until(() => wary.err.includes('the certificate was refused'));
  assert.deepEqual(hooks.about(match), []);
});
