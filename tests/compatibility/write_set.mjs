// Usage: node write_set.mjs FOLDER
// Fills an empty folder with what a user of this build might store. `./dev fixtures` runs it.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { scratchFolder } from '../evidence/killings.mjs';
import { inTree, owning } from '../fleet/harness.mjs';
import { publicNames } from './names.mjs';
import { command, tool } from './programs.mjs';
import { readings } from './readings.mjs';
import { leaveServerFolders, takeOverServerFolders } from './server_folders.mjs';

const set = resolve(process.argv[2]);
/** Between two keyframes, with every car under way. */
const midRaceFrame = '333';
const replay = `physics-${tool('.', 'physics').current}.pwr`;
const baked = {
  car: 'kept.car.json', track: 'kept.track.json', rules: 'kept.rules.json', battle: 'battle',
  tuned: 'tuned.car.json', chosen: 'chosen.car.json', pieces: 'pieces.track.json',
};

function unusedKeys(names) {
  const files = readdirSync(set).filter((name) => name.endsWith('.json'));
  const text = files.map((name) => readFileSync(join(set, name))).join();
  return names.filter((name) => /^key .*\.\w+$/.test(name) && !text.includes(`"${name.split('.').at(-1)}"`));
}

cpSync(inTree('tests/compatibility/sources'), set, { recursive: true });
cpSync(inTree('protocol/schemas'), join(set, 'schemas'), { recursive: true });
const names = [...await publicNames()];
assert.deepEqual(tool(set, 'config', 'server.toml').unset, [], 'sources/server.toml must set every setting');
assert.deepEqual(unusedKeys(names), [], 'the files in sources must use every key');
writeFileSync(join(set, 'names.txt'), `${names.join('\n')}\n`);

for (const [name, source] of Object.entries(baked)) command(set, 'bake', source, `${name}.baked`);
command(set, 'lab', 'kept.scene.json', '--save-at', '45', '--save', 'scene.snapshot');
mkdirSync(join(set, 'local'));
tool(set, 'record-local', '190', 'local/race.save', 'local/race.pwr');
await owning((owner) => leaveServerFolders(owner, set, replay));
tool(set, 'save', replay, midRaceFrame, 'race.snapshot');

await owning(async (owner) => {
  const scratch = scratchFolder(owner);
  const lines = Object.entries(readings).map(([name, read]) => `"${name}": ${JSON.stringify(read(set, scratch))}`);
  writeFileSync(join(set, 'expected.json'), `{\n${lines.join(',\n')}\n}\n`);
  await takeOverServerFolders(owner, set);
});
