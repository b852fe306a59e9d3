// The C# files beside Pitwall.cs, under Mono.
import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, test } from 'node:test';

import { freePort, inTree, pitwall, readTree, Run, Server, until } from '../fleet/harness.mjs';
import { buildFolder, patient, recordRace, run, scratch, startLink } from './harness.mjs';

const folder = scratch({ after });
const sources = readdirSync(inTree('client/c/csharp')).map((name) => inTree(`client/c/csharp/${name}`));
// The oldest language that the binding promises to compile as.
await run(folder, 'mcs', '-warnaserror', '-langversion:7', '-target:library', '-out:Pitwall.dll', ...sources);
for (const name of ['Offline', 'Online']) {
  await run(folder, 'mcs', '-warnaserror', '-r:Pitwall.dll', `-out:${name}.exe`, inTree(`tests/web/csharp/${name}.cs`));
}

const mono = (t, name, ...args) =>
  new Run(t, 'mono', [join(folder, `${name}.exe`), ...args], { LD_LIBRARY_PATH: join(buildFolder, 'client/c') });

async function linesOf(program) {
  assert.equal(await program.ended, 0, program.err);
  return program.out.trim().split('\n').map((line) => line.trim());
}

async function bake(t, ...names) {
  const into = scratch(t);
  const paths = names.map((_, index) => join(into, `${index}.baked`));
  for (const [index, name] of names.entries()) await run(into, pitwall, 'bake', name, paths[index]);
  return paths;
}

function enter(t, address, ticket, { flags = 'NoPrediction', patienceS = 600, sha1 = [] } = {}) {
  const player = mono(t, 'Online', address, ticket, flags, String(patienceS), ...[sha1].flat());
  let read = 0;
  return Object.assign(player, {
    order: (line) => player.child.stdin.write(`${line}\n`),
    /** Waits for a state that it has printed since the last one waited for. */
    async shows(pattern) {
      const found = await until(() => pattern.exec(player.out.slice(read)) ?? player.status !== undefined);
      assert(found !== true, player.out + player.err);
      read += found.index + found[0].length;
    },
    /** All that it printed but its states. */
    outcome: async () => (await linesOf(player)).filter((line) => !line.includes(' udp=')).join(' '),
  });
}

const sprint = inTree('tests/protocol/content/sprint.track.json');
const longRace = { track: 'oval', seats: 1, laps: 99 };

test('a local race has the hash of `pitwall race`, and saves, restores and records', async (t) => {
  const rules = join(scratch(t), 'cup.rules.json');
  const chip = { name: 'plain-chip', type: 'chip', material: 'abs', mass: 0.001,
    shapes: [{ box: [0.01, 0.002, 0.01] }], skills: ['boost'] };
  writeFileSync(rules, JSON.stringify({ base: 'open', points: [9, 4], class: { parts: [chip] } }));
  const native = (...flags) => recordRace(scratch(t), '--track', sprint, ...flags);
  const bots = await native('--cars', 'kit,kit', '--rules', rules, '--seed', '18446744073709551615', '--rounds', '2',
    '--grid', '1,0', '--drivers', 'random,bot');
  const idle = await native('--cars', 'speed,heavy', '--seed', '1', '--no-skills');

  const lines = await linesOf(mono(t, 'Offline', 'local', ...await bake(t, sprint, rules, 'kit', 'speed', 'heavy')));
  assert.deepEqual(lines.slice(0, 6), [
    `${bots.hash} ${bots.results.map(({ seat }) => seat)}`, '9,4 plain-chip Chip Abs 1 12 1', '1 acted', 'Finish',
    'Pending Holds True Boost 2', idle.hash]);
  [/^ArgumentException track/, /^ArgumentException grid/, /^ArgumentException the save/, /^ObjectDisposedException/]
    .forEach((refusal, index) => assert.match(lines[6 + index], refusal));
});

test('a stored replay holds only under its key, and shows any frame', async (t) => {
  const stored = 'tests/compatibility/0.1.0';
  const expected = JSON.parse(readTree(`${stored}/expected.json`));
  const [{ file, hash, signers }] = expected.replays;
  const verify = (path, ...keys) => linesOf(mono(t, 'Offline', 'verify', inTree(`${stored}/${path}`), ...keys));
  assert.deepEqual(await verify(file, readTree(`${stored}/signing.key.pub`)),
    [`Holds ${hash} ${signers[0]}`, `333 ${expected['race snapshot'].restored.hash} 8`, 'accepted']);
  assert.match((await verify(file, `${'ab'.repeat(32)} # another`))[0], /^Mismatch/);
  assert.match((await verify(file, `${'ab'.repeat(32)}\n${readTree(`${stored}/signing.key.pub`)}`))[0], /^Holds/);
  assert.match((await verify(file, 'abab'))[0], /^ArgumentException Give each Ed25519 public key/);
  assert.deepEqual(await verify('token.txt'), ['Unusable 0000000000000000', 'accepted']);
});

test('a look gives its material, its UVs and its image', async (t) => {
  const [livery, car] = ['livery.glb', 'my.car.json'].map((name) => join(folder, name));
  copyFileSync(inTree('tests/compatibility/sources/livery.glb'), livery);
  const design = JSON.parse(readTree('examples/plain.car.json'));
  design.parts[1].look = [{ mesh: 'livery.glb', scale: 1 / 16 }];
  writeFileSync(car, JSON.stringify(design));
  const [facts, base64] = await linesOf(mono(t, 'Offline', 'art', ...await bake(t, sprint, car)));
  assert.equal(facts, '1 Clamp -1 Png 16 6 1');
  const image = Buffer.from(base64, 'base64');
  assert(image.length > 50 && readFileSync(livery).includes(image));
});

test('the Unity package has the sources, the notices, and an assembly not named as its library', async (t) => {
  const into = scratch(t);
  const inputs = ['notices', 'windows', 'linux', 'arm64'];
  for (const name of inputs) writeFileSync(join(into, name), name);
  await run(into, inTree('scripts/pack-unity.sh'), 'unity.tgz', '1.2.3', ...inputs);
  await run(into, 'tar', '-xf', 'unity.tgz');
  const packed = (path) => join(into, 'package', path);
  const text = (path) => readFileSync(packed(path), 'utf8');

  assert.equal(JSON.parse(text('package.json')).version, '1.2.3');
  assert.deepEqual(['Third Party Notices.md', 'Plugins/Windows/x86_64/pitwall.dll',
    'Plugins/Linux/x86_64/libpitwall.so', 'Plugins/EmbeddedLinux/ARM64/libpitwall.so'].map(text), inputs);
  for (const source of sources) assert(existsSync(packed(`Runtime/${basename(source)}.meta`)), source);
  const definition = readdirSync(packed('Runtime')).find((name) => name.endsWith('.asmdef'));
  assert.notEqual(JSON.parse(text(`Runtime/${definition}`)).name.toLowerCase(), 'pitwall');
});

/** A racing player whose link has just gone down. */
async function cutOff(t) {
  const server = await Server.start(t, patient);
  const link = await startLink(t, server, server.listen);
  const match = await server.create(longRace);
  const player = enter(t, link.host, match.tickets[0]);
  await player.shows(/Racing Connected/);
  link.down = true;
  link.cut();
  await player.shows(/Reconnecting/);
  return { server, link, match, player };
}

test('a session comes back through a cut link and a dead one, and gives up its seat', async (t) => {
  const { server, link, match, player } = await cutOff(t);
  await until(() => link.refused >= 3);
  link.down = false;
  await player.shows(/Racing Connected/);
  player.order('press');
  await player.shows(/applied=1/);

  const dials = link.pairs.length;
  link.deafen();
  await until(() => link.pairs.length > dials);
  await player.shows(/Greeting[^]*Racing Connected/);
  player.order('leave');
  assert.equal(await player.outcome(), '||desyncs=0');
  await until(async () => (await server.show(match)).results?.[0].status === 'quit');
});

test('a player who leaves while the link is down gives up the seat once it is up', async (t) => {
  const { server, link, match, player } = await cutOff(t);
  player.order('leave');
  const { refused } = link;
  await until(() => link.refused >= refused + 3);
  link.down = false;
  assert.equal(await player.outcome(), '||desyncs=0');
  await until(async () => (await server.show(match)).results?.[0].status === 'quit');
});

test('a session follows a match that moves', async (t) => {
  const settings = { ...patient, PITWALL_ADMIN_TOKEN: 'a token that both servers hold' };
  const [source, target] = [await Server.start(t, settings), await Server.start(t, settings)];
  const match = await source.create(longRace);
  const player = enter(t, source.listen, match.tickets[0]);
  await player.shows(/Racing Connected/);
  const moved = await source.call('POST', `/v1/matches/${match.id}/move`,
    JSON.stringify({ to: `http://${target.admin}` }));
  assert(moved.ok, await moved.text());
  await player.shows(/Greeting[^]*Racing Connected/);
  player.order('leave');
  assert.equal(await player.outcome(), '||desyncs=0');
  await until(async () => (await target.show(match)).results?.[0].status === 'quit');
});

test('a session says why it failed', async (t) => {
  const server = await Server.start(t, patient);
  assert.match(await enter(t, server.listen, 'forged').outcome(), /^ticket\|./);
  assert.match(await enter(t, `127.0.0.1:${await freePort()}`, '').outcome(), /^connection\|could not connect to/);

  const link = await startLink(t, server, server.listen);
  const player = enter(t, link.host, (await server.create({ seats: 2 })).tickets[0], { patienceS: 1 });
  await player.shows(/Lobby/);
  link.down = true;
  link.cut();
  assert.match(await player.outcome(), /^connection\|lost the connection to/);

  const wrong = ['', 'localhost', 'localhost:0', 'localhost:99999', 'ws://localhost:7780/play', 'localhost:1/play'];
  assert.deepEqual(await linesOf(mono(t, 'Offline', 'addresses', ...wrong)),
    wrong.map((address) => `ArgumentException '${address}' is not HOST:PORT or tls://HOST:PORT.`));
});

test('a session plays over TLS and UDP, and refuses a certificate that nobody vouches for', async (t) => {
  const keys = scratch(t);
  await run(keys, 'openssl', 'req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', 'key.pem', '-out', 'cert.pem',
    '-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost');
  const server = await Server.start(t,
    { ...patient, PITWALL_TLS_CERT: join(keys, 'cert.pem'), PITWALL_TLS_KEY: join(keys, 'key.pem') });
  const address = `tls://localhost:${server.listen.split(':').at(-1)}`;
  const [ticket] = (await server.create(longRace)).tickets;
  assert.match(await enter(t, address, ticket).outcome(), /^connection\|could not connect to[^]*CERTIFICATE_VERIFY/);

  const sha1 = new X509Certificate(readFileSync(join(keys, 'cert.pem'))).fingerprint.replaceAll(':', '');
  const player = enter(t, address, ticket, { flags: 'Datagrams', sha1 });
  await player.shows(/Racing Connected udp=1/);
  player.order('press');
  await player.shows(/applied=1/);
});
