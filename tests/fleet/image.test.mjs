// Run by `./dev check image`, as root, in a network of its own. It starts the image as an engine would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:https';
import { test } from 'node:test';
import { Run, Server, listen, until } from './harness.mjs';

const root = process.env.IMAGE_ROOT;
const { config } = JSON.parse(process.env.IMAGE_CONFIG).Docker;
const token = 'a-token-for-this-test';
const env = { ...Object.fromEntries(config.Env.map((entry) => entry.split('='))), PITWALL_ADMIN_TOKEN: token };
const [volumePath] = Object.keys(config.Volumes);
const sh = (script, ...args) => execFileSync('sh', ['-c', script, 'sh', ...args], { encoding: 'utf8' });

const pidInside = ({ child: { pid } }) => parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));

/** As PID 1 and as the image's user, on a read-only root. */
function contain(t, Kind, volume, command) {
  const script = `set -e
    mount --rbind "$1" "$1"; mount --bind "$2" "$1${volumePath}"; mount -t proc proc "$1/proc"
    mount -o remount,bind,ro "$1"; shift 2; exec "$@"`;
  const [user, group] = config.User.split(':');
  const enter = ['unshare', `--root=${root}`, `--wd=${config.WorkingDir}`, `--setuid=${user}`, `--setgid=${group}`];
  const namespaces = ['--mount', '--pid', '--fork'];
  const args = [...namespaces, 'sh', '-c', script, 'sh', root, volume, ...enter, ...command];
  // `unshare` passes no signal on.
  t.after(() => run.status === undefined && process.kill(pidInside(run), 'SIGKILL'));
  const run = new Kind(t, 'unshare', args, env);
  return run;
}

function makeVolume(t) {
  const volume = sh('v=$(mktemp -d); cp -a "$1/." "$v"; printf %s "$v"', root + volumePath);
  t.after(() => sh('rm -r "$1"', volume));
  return volume;
}

// What an engine provides.
sh('ip link set lo up; mkdir -p "$1/proc"; echo 127.0.0.1 localhost >"$1/etc/hosts"', root);

test('The image is under 60 MB unpacked', (t) => {
  const megabytes = parseInt(sh('du --summarize --bytes "$1"', root)) / 1e6;
  t.diagnostic(`${megabytes.toFixed(1)} MB`);
  assert(megabytes < 60);
});

test('The image serves a match and drains as PID 1 and keeps its key on the volume', async (t) => {
  const volume = makeVolume(t);
  const run = (...args) => contain(t, Run, volume, [...config.Entrypoint, ...args]);
  const health = () => contain(t, Run, volume, config.Healthcheck.Test.slice(1)).ended;
  const serve = async () => {
    const server = contain(t, Server, volume, [...config.Entrypoint, ...config.Cmd]);
    await server.firstLine();
    return Object.assign(server, { admin: '127.0.0.1:9777', token, pid: pidInside(server) });
  };
  const race = async (server) => {
    const match = await server.create({ track: 'oval', seats: 2, bots: 1 });
    const player = run('bot', '--json', '--connect', 'localhost:7777', '--ticket', match.tickets[0]);
    await until(async () => (await server.show(match)).frame > 0 || player.status !== undefined);
    process.kill(server.pid, 'SIGTERM');
    assert.equal((await player.json()).state, 'finished');
    assert.equal(await server.ended, 0, server.err);
  };

  assert.equal(await health(), 1);
  const server = await serve();
  const status = readFileSync(`/proc/${server.pid}/status`, 'utf8');
  assert.match(status, /^NSpid:.*\s1$/m);
  assert.match(status, /^Uid:\s10001\s10001/m);
  assert.match(readFileSync(`/proc/${server.pid}/mounts`, 'utf8'), /^\S+ \/ \S+ ro,/m);
  assert.equal(await health(), 0);
  assert.match(await (await fetch('http://127.0.0.1:7780/')).text(), /<script/, 'the viewer is inside');
  await race(server);
  const key = readFileSync(`${volume}/state/pitwall/signing.key.pub`, 'utf8');
  await race(await serve());

  assert.equal(readFileSync(`${volume}/state/pitwall/signing.key.pub`, 'utf8'), key);
  const replays = readdirSync(`${volume}/replays`).filter((name) => name.endsWith('.pwr'));
  assert.equal(replays.length, 2);
  assert.equal(sh('grep -rl "PRIVATE KEY" "$1"', volume), `${volume}/state/pitwall/signing.key\n`);
  for (const name of replays) {
    const verify = run('verify', '--json', `replays/${name}`);
    assert.equal((await verify.json()).verdict, 'holds');
  }
});

test('The image trusts the certificate authorities that it holds and no other', async (t) => {
  const volume = makeVolume(t);
  const subject = '-subj /CN=localhost -addext subjectAltName=DNS:localhost';
  const pem = sh(`openssl req -x509 -newkey ed25519 -nodes -keyout - ${subject} 2>/dev/null`);
  const port = await listen(
    t,
    createServer({ key: pem, cert: pem }, (request, response) => response.end()),
  );
  const ask = () => contain(t, Run, volume, ['pitwall', 'health', '--admin', `https://localhost:${port}`]).ended;
  assert.equal(await ask(), 1);
  appendFileSync(`${root}/etc/ssl/certs/ca-certificates.crt`, pem.slice(pem.indexOf('-----BEGIN CERTIFICATE')));
  assert.equal(await ask(), 0);
});
