// What this build makes of each file in a set. A release stores these as its `expected.json`.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import { command, tool } from './programs.mjs';

export const replaysIn = (set) => readdirSync(set).filter((name) => name.endsWith('.pwr')).sort();

const hashes = (trace) => trace.map(({ frame, hash }) => ({ frame, hash }));

/** By name. Each takes the set's folder, and one in which it may write. */
export const readings = {
  replays: (set) => command(set, 'verify', ...replaysIn(set), '--key', 'signing.key.pub', '--receipts', 'ada.receipts'),
  'race snapshot': (set) => tool(set, 'resume', 'physics-1.pwr', 'race.snapshot'),
  car: (set, scratch) => command(set, 'bake', 'kept.car.json', join(scratch, 'car.baked'))[0].sha256,
  track: (set, scratch) => tool(set, 'bake', 'kept.track.json', join(scratch, 'track.baked')).sha256,
  'baked car and track': (set) => tool(set, 'race', 'track.baked', 'car.baked'),
  scene: (set) => hashes(command(set, 'lab', 'kept.scene.json')),
  'scene snapshot': (set) => hashes(command(set, 'lab', 'kept.scene.json', '--restore', 'scene.snapshot')),
  config: (set) => tool(set, 'config', 'server.toml').values,
  check: (set) => command(set, 'check', 'kept.car.json', 'kept.track.json', 'kept.scene.json', 'server.toml')
    .map(({ file, kind, ok }) => ({ file, kind, ok })),
};
