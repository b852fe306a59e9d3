// What this build makes of each file in a set. A release stores these as its `expected.json`.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import { command, tool } from './programs.mjs';
import { answersIn } from './server_folders.mjs';

export const replaysIn = (set) => readdirSync(set).filter((name) => name.endsWith('.pwr')).sort();

/** The physics version that the set's release raced. */
export const physicsOf = (set) => String(tool(set, 'physics-of', 'race.snapshot').version);

/** The JSON file must still bake, though perhaps to other bytes. The stored ones keep their hash. */
function bakedHash(set, scratch, kind) {
  command(set, 'bake', `kept.${kind}.json`, join(scratch, `${kind}.baked`));
  return tool(set, 'identify', 'track.baked', 'car.baked')[kind];
}

/** What its release's `pitwall lab` ran under. Physics 1 has its own. */
const rulesOfLab = (set) => (physicsOf(set) === '1' ? [] : ['battle.baked']);

const hashes = (trace) => trace.map(({ frame, hash }) => ({ frame, hash }));
const outcome = ({ file, kind, ok }) => ({ file, kind, ok });

/** By name. Each takes the set's folder, and one in which it may write. */
export const readings = {
  replays: (set) => command(set, 'verify', ...replaysIn(set), '--key', 'signing.key.pub', '--receipts', 'ada.receipts'),
  'race snapshot': (set) => tool(set, 'resume', `physics-${physicsOf(set)}.pwr`, 'race.snapshot'),
  car: (set, scratch) => bakedHash(set, scratch, 'car'),
  track: (set, scratch) => bakedHash(set, scratch, 'track'),
  'baked car and track': (set) => tool(set, 'race', physicsOf(set), 'track.baked', 'car.baked'),
  scene: (set) => tool(set, 'scene', physicsOf(set), 'kept.scene.json', ...rulesOfLab(set)).trace,
  'scene snapshot': (set) => hashes(command(set, 'lab', 'kept.scene.json', '--restore', 'scene.snapshot')),
  config: (set) => tool(set, 'config', 'server.toml').values,
  check: (set) => command(set, 'check', 'kept.car.json', 'kept.track.json', 'kept.scene.json', 'server.toml')
    .map(outcome),
  'rules, real cars and pieces': (set) =>
    command(set, 'check', '--rules', 'kept.rules.json', 'chosen.car.json', 'tuned.car.json', 'pieces.track.json')
      .map(outcome),
  "the garage's car": (set) => command(set, 'check', 'garage.car.json').map(outcome),
  'baked rules, real car and pieces': (set) =>
    tool(set, 'race', physicsOf(set), 'pieces.baked', 'tuned.baked', 'rules.baked'),
  layout: (set, scratch) => command(set, 'import', 'kept.layout.txt', join(scratch, 'layout.track.json'))
    .map(({ pieces, lanes }) => ({ pieces, lanes })),
  'local replay': (set) => command(set, 'verify', 'local/race.pwr'),
  'local save': (set) => tool(set, 'restore-local', 'local/race.save'),
  journal: (set) => tool(set, 'restore-journal', 'server/replays', answersIn(set).race.id),
};

/** These go on with a race, which a later physics version does not do. */
export const needItsPhysics = ['local save', 'journal'];
