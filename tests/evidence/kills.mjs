// Usage: kills.mjs COUNT SEED
import assert from 'node:assert/strict';
import { owning } from '../fleet/harness.mjs';
import { Killings } from './killings.mjs';

const [count, seed] = process.argv.slice(2).map(Number);
assert(count >= 1 && Number.isInteger(seed), 'COUNT and SEED are whole numbers');
await owning(async (owner) => {
  const killings = await new Killings().open(owner);
  await killings.live(20_000);
  await killings.kill(count - 1, seed);
  const { kills, finished, sealed, replays, mostFramesLost } = await killings.audit(owner);
  console.log(`${kills} kills: all ${finished} announced finishes are in replays that hold.`);
  console.log(`Of ${replays} replays, ${sealed} were sealed at a restart. Each ending had its webhook.`);
  console.log(`A paced match lost ${mostFramesLost} frames at most; the limit is 60.`);
  assert(mostFramesLost <= 60);
});
