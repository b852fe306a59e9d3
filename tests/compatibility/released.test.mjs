// `released.sha256` lists every file that a release stored. Nothing may rewrite one.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const here = dirname(fileURLToPath(import.meta.url));
const listed = readFileSync(join(here, 'released.sha256'), 'utf8').trim().split('\n');

/** @type {(folder: string) => string[]} */
const filesBelow = (folder) => readdirSync(join(here, folder), { withFileTypes: true })
  .flatMap((entry) => (entry.isDirectory() ? filesBelow(`${folder}/${entry.name}`) : `${folder}/${entry.name}`));

/** @type {(file: string) => string} */
const checksumLine = (file) => `${createHash('sha256').update(readFileSync(join(here, file))).digest('hex')}  ${file}`;

/**
 * Runs `./dev` in a tree that has the scripts and the list, one more file, and no git history.
 * @type {(t: import('node:test').TestContext, file: string, text: string, ...args: string[]) => any}
 */
function devWith(t, file, text, ...args) {
  const tree = mkdtempSync(join(tmpdir(), 'pitwall-released-'));
  t.after(() => rmSync(tree, { recursive: true }));
  for (const path of ['dev', 'scripts/commands', 'scripts/common.sh', 'tests/compatibility/released.sha256']) {
    cpSync(join(here, '../..', path), join(tree, path), { recursive: true });
  }
  mkdirSync(dirname(join(tree, file)), { recursive: true });
  writeFileSync(join(tree, file), text);
  return spawnSync('bash', [join(tree, 'dev'), ...args], { encoding: 'utf8' });
}

test('no stored file has changed, come or gone', () => {
  const folders = new Set([
    ...readdirSync(here).filter((name) => /^\d/.test(name)),
    ...listed.map((line) => line.split(/ +|\//)[1]),
  ]);
  assert(folders.has('0.1.0'));
  assert.deepEqual([...folders].flatMap(filesBelow).map(checksumLine).sort(), [...listed].sort());
});

test('./dev fixtures refuses a released version, even where its folder is gone', (t) => {
  const { status, stderr } = devWith(t, 'CMakeLists.txt', 'project(pitwall VERSION 0.1.0)\n', 'fixtures');
  assert.equal(status, 1);
  assert.match(stderr, /0\.1\.0 is released/);
});

test('./dev goldens records no new outcome for a released physics version', (t) => {
  const { status, stderr } = devWith(t, 'sim/include/pitwall/sim/constants.hpp',
    'inline constexpr std::uint32_t current_physics_version = 1;\n', 'goldens', '--new-physics');
  assert.equal(status, 1);
  assert.match(stderr, /physics version 1 is released/);
});
