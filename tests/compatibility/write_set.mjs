// Usage: node write_set.mjs FOLDER
// Fills an empty folder with what a user of this build might store. `./dev fixtures` runs it.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { inTree, owning, Server, stateHome } from '../fleet/harness.mjs';
import { publicNames } from './names.mjs';
import { command, tool } from './programs.mjs';
import { readings } from './readings.mjs';

const set = resolve(process.argv[2]);
/** Between two keyframes, with every car under way. */
const midRaceFrame = '333';
const replay = `physics-${tool('.', 'physics').current}.pwr`;

/** A real player and seven of the server's bots. */
async function recordMatch(server) {
  const { id, tickets } = await server.create({
    track: 'kept', seats: 8, bots: 7, rounds: 2, seed: 1, pace: 'fast', players: [{ player_id: 'ada' }],
  });
  command(set, 'bot', '--connect', server.listen, '--ticket', tickets[0], '--car', 'kept.car.json',
    '--receipts', 'ada.receipts');
  copyFileSync(join(server.folder, `replays/${id}.pwr`), join(set, replay));
  copyFileSync(join(stateHome, 'pitwall/signing.key.pub'), join(set, 'signing.key.pub'));
}

cpSync(inTree('tests/compatibility/sources'), set, { recursive: true });
cpSync(inTree('protocol/schemas'), join(set, 'schemas'), { recursive: true });
assert.deepEqual(tool(set, 'config', 'server.toml').unset, [], 'sources/server.toml must set every setting');
command(set, 'bake', 'kept.car.json', 'car.baked');
tool(set, 'bake', 'kept.track.json', 'track.baked');
command(set, 'lab', 'kept.scene.json', '--save-at', '45', '--save', 'scene.snapshot');
writeFileSync(join(set, 'names.txt'), `${[...await publicNames()].join('\n')}\n`);

await owning(async (owner) => {
  const server = await Server.start(owner, { PITWALL_CONTENT: set, PITWALL_FAST_TIMEOUT_S: '200' });
  await recordMatch(server);
  tool(set, 'save', replay, midRaceFrame, 'race.snapshot');
  const lines = Object.entries(readings)
    .map(([name, read]) => `"${name}": ${JSON.stringify(read(set, server.folder))}`);
  writeFileSync(join(set, 'expected.json'), `{\n${lines.join(',\n')}\n}\n`);
});
