// Each folder that is named for a release holds what that release wrote. None ever changes.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { scratchFolder } from '../evidence/killings.mjs';
import { inTree, readTree } from '../fleet/harness.mjs';
import { asKnownTo } from './as_known.mjs';
import { publicNames } from './names.mjs';
import { tool } from './programs.mjs';
import { needItsPhysics, physicsOf, readings, replaysIn } from './readings.mjs';
import { brokenDeclarations } from './schemas.mjs';
import { takeOverServerFolders } from './server_folders.mjs';

const here = inTree('tests/compatibility');
const releases = readdirSync(here).filter((name) => /^\d/.test(name));
const names = await publicNames();
const { versions, current } = tool(here, 'physics');

test('every physics version but the one being made has a stored replay', () => {
  const stored = releases.flatMap((release) => replaysIn(join(here, release)));
  assert.deepEqual(versions.filter((version) => version !== current && !stored.includes(`physics-${version}.pwr`)), []);
});

test('a schema may gain optional members at the end, and change in no other way', () => {
  const schema = 'enum E : ubyte { a, b } struct S { x: int; } table T { y: int; z: int; } file_identifier "ABCD";';
  const broken = (from, to) => brokenDeclarations(schema, schema.replace(from, to));
  assert.deepEqual([broken('b }', 'b, c }'), broken('z: int;', 'z: int; w: string;')], [[], []]);
  for (const [from, to] of [['a, b', 'b, a'], ['a, b', 'a'], ['ubyte', 'uint'], ['x: int;', 'x: int; w: int;'],
    ['z: int;', ''], ['z: int;', 'z: int = 1;'], ['z: int;', 'z: int; w: string (required);'], ['ABCD', 'ABCE']]) {
    assert.equal(broken(from, to).length, 1, to);
  }
});

for (const release of releases) {
  const set = join(here, release);
  const read = (name) => readFileSync(join(set, name));
  const expected = JSON.parse(read('expected.json'));

  for (const [name, stored] of Object.entries(expected)) {
    if (needItsPhysics.includes(name) && physicsOf(set) !== String(current)) continue;
    test(`${release}: ${name}`, (t) => {
      assert.deepEqual(asKnownTo(stored, readings[name](set, scratchFolder(t))), stored);
    });
  }

  if (existsSync(join(set, 'server'))) {
    test(`${release}: a server takes over the folders that a suspended one left`, (t) => takeOverServerFolders(t, set));
  }

  test(`${release}: the stored results are those of sound files`, () => {
    for (const { verdict, signer_checked: checked, receipts } of expected.replays) {
      assert(verdict === 'holds' && checked && receipts > 0);
    }
    const { frames, hash } = expected.replays.find(({ file }) => file === `physics-${physicsOf(set)}.pwr`);
    assert.deepEqual(expected['race snapshot'].ended, { seats: 8, frame: frames, hash });
    assert.deepEqual(expected['scene snapshot'].at(-1), expected.scene.at(-1));
    for (const kind of ['car', 'track']) {
      assert.equal(createHash('sha256').update(read(`${kind}.baked`)).digest('hex'), expected[kind]);
    }
  });

  test(`${release}: each FlatBuffers schema has only grown`, () => {
    for (const name of readdirSync(join(set, 'schemas'))) {
      assert.deepEqual(brokenDeclarations(String(read(`schemas/${name}`)), readTree(`protocol/schemas/${name}`)), []);
    }
  });

  test(`${release}: every name is still there`, () => {
    assert.deepEqual(String(read('names.txt')).trim().split('\n').filter((name) => !names.has(name)), []);
  });
}
