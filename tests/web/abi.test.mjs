// abi.txt lists all that the C headers have promised. Add to it, and never change or remove a line.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inTree, readTree, Run, Server } from '../fleet/harness.mjs';
import { buildFolder, patient, run, scratch, webFolder } from './harness.mjs';

const includes = inTree('client/c/include');
const headers = readdirSync(join(includes, 'pitwall/c')).map((name) => join(includes, 'pitwall/c', name));
const source = headers.map((path) => readFileSync(path, 'utf8')).join('\n').replace(/\/\*.*?\*\/|^#.*?$/gms, '');
const tidy = (text) => text.trim().replace(/\s+/g, ' ');

/** Each field of `type a, b; type c;` as its type and name. */
const fieldsOf = (body) => body.split(';').map(tidy).filter(Boolean).flatMap((line) => {
  const [type, ...names] = line.replace('public ', '').split(/,? /);
  return names.map((name) => ({ type, name }));
});

function valuesOf(body) {
  let next = 0;
  return body.split(',').map(tidy).map((entry) => {
    const [name, given = next] = entry.split(' = ');
    next = Number(given) + 1;
    return { name, value: Number(given) };
  });
}

const all = (text, pattern, read) =>
  new Map([...text.matchAll(pattern)].map(([, name, body]) => [name, read(body)]));
const structs = all(source, /struct (\w+) \{(.*?)\}/gs, fieldsOf);
const enums = all(source, /enum (\w+) \{(.*?)\}/gs, valuesOf);
const functions = [...source.matchAll(/PITWALL_API ([^;]*?(\w+)\([^;]*);/g)]
  .map(([, declaration, name]) => ({ name, declaration: tidy(declaration) }));
const names = functions.map(({ name }) => name).sort();

test('the headers declare exactly what has been promised', () => {
  const declared = [
    ...[...enums].flatMap(([owner, values]) => values.map(({ name, value }) => `${owner}: ${name} = ${value}`)),
    ...[...structs].flatMap(([owner, fields]) =>
      fields.map(({ type, name }, at) => `${owner}[${at}]: ${type} ${name}`)),
    ...functions.map(({ declaration }) => declaration),
  ];
  assert.deepEqual(declared.sort(), readTree('tests/web/abi.txt').trim().split('\n').sort());
});

test('each header is plain C whose structs have no padding', async () => {
  await run('.', 'cc', '-std=c99', '-pedantic', '-Wall', '-Wextra', '-Wpadded', '-Werror', '-fsyntax-only',
    '-I', includes, '-x', 'c', ...headers);
});

test('the shared library exports those functions and nothing else', async () => {
  const symbols = await run(buildFolder, 'nm', '--dynamic', '--defined-only', '--just-symbols',
    'client/c/libpitwall.so.1');
  assert.deepEqual(symbols.trim().split('\n').sort(), names);
});

test('the WebAssembly module exports the same functions', () => {
  const module = new WebAssembly.Module(readFileSync(join(webFolder, 'package/pitwall.wasm')));
  assert.deepEqual(WebAssembly.Module.exports(module).map(({ name }) => name).sort(),
    ['_initialize', 'free', 'malloc', 'memory', ...names]);
});

test('the C# binding has every function, field and value, in the same order', () => {
  const binding = readdirSync(inTree('client/c/csharp')).map((name) => readTree(`client/c/csharp/${name}`)).join('\n');
  const renamed = { InputAction: 'Action', PieceMaterial: 'Material', RaceEvent: 'Event', RaceInput: 'Input',
    ReplayPause: 'Pause', CarCollision: 'Collision',
    SurfaceTexture: 'Texture', SurfaceImage: 'Image', SurfaceImageFormat: 'ImageFormat' };
  const inC = (name) => `Pitwall${renamed[name] ?? name}`;
  const plain = (name) => name.replaceAll('_', '').toLowerCase();
  const theirEnums = all(binding, /enum (\w+) \{(.*?)\}/gs, valuesOf);
  const numbers = { ulong: 'uint64_t', uint: 'uint32_t', int: 'int32_t', float: 'float', double: 'double' };
  const typeInC = (type) => numbers[type] ?? (theirEnums.has(type) ? 'int32_t' : inC(type));

  const theirStructs = all(binding, /struct (\w+) \{(.*?)\}/gs, fieldsOf);
  assert.deepEqual([...theirStructs.keys()].map(inC).sort(), [...structs.keys()].sort());
  assert.deepEqual([...theirEnums.keys()].map(inC).sort(), [...enums.keys()].sort());
  for (const [owner, fields] of theirStructs) {
    assert.deepEqual(fields.map(({ type, name }) => `${typeInC(type)} ${plain(name)}`),
      structs.get(inC(owner)).map(({ type, name }) => `${type} ${plain(name)}`));
  }
  for (const [owner, values] of theirEnums) {
    const ours = enums.get(inC(owner));
    assert.deepEqual(values.map(({ value }) => value), ours.map(({ value }) => value), owner);
    values.forEach(({ name }, at) => assert(plain(ours[at].name).endsWith(plain(name)), `${owner}.${name}`));
  }

  // A call goes wrong where the two sides pass its result or an argument in different widths.
  const width = (type) => {
    if (/[*[]|\b(IntPtr|out|ref|Client|Replay|LocalRace)\b/.test(type)) return 'pointer';
    return /\b(void|double|float)\b/.exec(type)?.[1] ?? (/int64_t|long/.test(type) ? 'int64' : 'int32');
  };
  const shapeOf = (declaration) => {
    const [, result, name, parameters] = /^(.*?) ?(pitwall_\w+)\((.*)\)$/.exec(tidy(declaration));
    const given = parameters.split(',').map(tidy).filter((each) => each !== '' && each !== 'void');
    return `${width(result)} ${name}(${given.map((each) => width(each.replace(/\w+$/, '')))})`;
  };
  const imported = [...binding.matchAll(/static extern ([^;]*);/g)].map(([, declaration]) => shapeOf(declaration));
  // It is `pitwall_replay_open_trusting` with one argument fewer.
  const wanted = functions.filter(({ name }) => name !== 'pitwall_replay_open');
  assert.deepEqual(imported.sort(), wanted.map(({ declaration }) => shapeOf(declaration)).sort());
});

test('Pitwall.cs alone gives geometry, events and inputs, and guards a freed client', async (t) => {
  const folder = scratch(t);
  await run(folder, 'mcs', '-out:Binding.exe', inTree('tests/web/Binding.cs'), inTree('client/c/csharp/Pitwall.cs'));
  const server = await Server.start(t, patient);
  const { tickets } = await server.create({ seats: 1, pace: 'fast' });
  const player = new Run(t, 'mono', [join(folder, 'Binding.exe'), ...server.listen.split(':'), tickets[0]],
    { LD_LIBRARY_PATH: join(buildFolder, 'client/c') });
  assert.equal(await player.ended, 0, player.err);
  // Once the car is home, only the road and its walls are left to draw.
  assert.deepEqual(player.out.trim().split('\n'), ['sprint', '8', 'tire-fl', '16', '2', 'True', 'Finish',
    'Press:Stabilize:Acted Release:Stabilize:Acted', 'battle:60:', 'control:1', 'True', '0:1:Finished', 'disposed']);
});
