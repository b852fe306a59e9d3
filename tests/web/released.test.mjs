// The WebAssembly module holds each released simulation, so the viewer plays their replays.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import { inTree, readTree } from '../fleet/harness.mjs';
import { packageUrl } from './harness.mjs';

const { Replay } = await import(packageUrl);
const opened = new Map();

for (const release of readdirSync(inTree('tests/compatibility')).filter((name) => /^\d/.test(name))) {
  const set = `tests/compatibility/${release}`;
  const keys = [readTree(`${set}/signing.key.pub`)];
  for (const { file, hash, frames } of JSON.parse(readTree(`${set}/expected.json`)).replays) {
    const replay = await Replay.open(readFileSync(inTree(`${set}/${file}`)), { keys });
    opened.set(`${release}/${file}`, replay);
    test(`${file} of release ${release} holds, and seeks to its end`, () => {
      assert.equal(replay.verify().verdict, 'holds');
      assert.equal(replay.seek(frames), frames);
      assert.equal(replay.race.state().hash, hash);
    });
  }
}

test('a replay of physics 1 has a road to draw, and its cars are where release 0.1.0 had them', () => {
  const replay = opened.get('0.1.0/physics-1.pwr');
  replay.verify();
  const { race } = replay;
  assert(race.mesh(race.pieces.findIndex(({ kind }) => kind === 'road')).positions.length > 0);
  assert(race.pieces.some(({ kind, material }) => kind === 'tire' && material === 'rubber'));
  assert(race.route.at(-1).distance > 0);

  const [columns, ...rows] = readTree('tests/compatibility/physics-1/telemetry.csv').trim().split('\n')
    .map((line) => line.split(','));
  for (const row of rows) {
    const stored = (column) => Number(row[columns.indexOf(column)]);
    replay.seek(stored('frame'));
    const [x, y, z] = race.cars()[stored('seat')].position;
    assert(Math.hypot(x - stored('x'), y - stored('y'), z - stored('z')) < 1e-4, row.join());
  }
});
