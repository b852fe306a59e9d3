// The folder `physics-1` holds what release 0.1.0 printed and saved for the commands below.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { scratchFolder } from '../evidence/killings.mjs';
import { inTree, pitwall } from '../fleet/harness.mjs';
import { asKnownTo } from './as_known.mjs';
import { command, tool } from './programs.mjs';

const here = inTree('tests/compatibility/physics-1');
const replay = inTree('tests/compatibility/0.1.0/physics-1.pwr');
const key = inTree('tests/compatibility/0.1.0/signing.key.pub');

/** @type {(name: string) => string} */
const stored = (name) => readFileSync(join(here, name), 'utf8');
/** @type {(expected: unknown, value: unknown) => void} */
const assertAsStored = (expected, value) => assert.deepEqual(asKnownTo(expected, value), expected);

/** @type {(csv: string) => Record<string, string>[]} */
function rowsOf(csv) {
  const [columns, ...rows] = csv.trim().split('\n').map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
}

test('a snapshot of a scene with built-in cars runs on, with the same bodies and contacts', () => {
  const trace = stored('built-in.trace.jsonl').trim().split('\n').map((line) => JSON.parse(line));
  assertAsStored(trace, command(here, 'lab', 'built-in.scene.json', '--restore', 'built-in.snapshot'));
});

test('a restored scene saves snapshots of version 1, and a fresh one of the current version', (t) => {
  const saved = join(scratchFolder(t), 'saved');
  const versionSavedBy = (...args) => {
    command(here, 'lab', 'built-in.scene.json', '--save-at', '20', '--save', saved, ...args);
    return tool(here, 'physics-of', saved).version;
  };
  assert.equal(versionSavedBy('--restore', 'built-in.snapshot'), 1);
  assert.equal(command(here, 'diff', 'built-in.snapshot', saved)[0].same, true);
  assert.equal(versionSavedBy(), tool(here, 'physics').current);
});

test('a replay exports the same telemetry', () => {
  const csv = execFileSync(pitwall, ['inspect', replay, '--csv', '--every', '300'], { encoding: 'utf8' });
  assertAsStored(rowsOf(stored('telemetry.csv')), rowsOf(csv));
});

test('a dispute simulates the same what-if', () => {
  const [report] = command(here, 'dispute', replay, '--seat', '0', '--key', key, '--what-if', 'add:jump@400');
  assertAsStored(JSON.parse(stored('what-if.json')), report.what_if);
});

test('its goldens are played, and match', () => {
  const [{ runs }] = command(here, 'conformance', '--simd', 'best');
  assert.deepEqual(runs.filter(({ golden }) => golden.startsWith('physics-1/')).map(({ matches }) => matches),
    Array(8).fill(true));
});
