// The WebAssembly module holds each released simulation, so the viewer plays their replays.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { inTree, pitwall, readTree, Run } from '../fleet/harness.mjs';
import { launchBrowser, openPage, packageUrl } from './harness.mjs';

const { Replay } = await import(packageUrl);
const set = 'tests/compatibility/0.1.0';
const { replays } = JSON.parse(readTree(`${set}/expected.json`));

/** @type {(file: string) => Promise<any>} */
const open = (file) =>
  Replay.open(readFileSync(inTree(`${set}/${file}`)), { keys: [readTree(`${set}/signing.key.pub`)] });

for (const { file, hash, frames } of replays) {
  test(`${file} of release 0.1.0 holds, and seeks to its end`, async () => {
    const replay = await open(file);
    assert.equal(replay.verify().verdict, 'holds');
    assert.equal(replay.seek(frames), frames);
    assert.equal(replay.race.state().hash, hash);
  });
}

test('a replay of physics 1 has a road to draw, and its cars are where release 0.1.0 had them', async () => {
  const replay = await open('physics-1.pwr');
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

test('the viewer shows the last frame of a replay of physics 1', async (t) => {
  const [{ file, hash, frames }] = replays;
  const { url } = await new Run(t, pitwall, ['view', '--json', inTree(`${set}/${file}`)]).firstLine();
  const page = await openPage(t, await launchBrowser(t), { viewport: { width: 400, height: 360 } });
  await page.goto(`${url}#frame=${frames}`);
  await page.waitForFunction((wanted) => document.getElementById('hash').textContent === wanted, hash);
  assert.deepEqual(page.seen.errors, []);
});
