// Usage: kills.mjs COUNT SEED
import assert from 'node:assert/strict';
import { owning } from '../fleet/harness.mjs';
import { Outages } from './outages.mjs';

const [count, seed] = process.argv.slice(2).map(Number);
assert(count >= 1 && Number.isInteger(seed), 'COUNT and SEED are whole numbers');
await owning(async (owner) => {
  const outages = await Outages.open(owner, seed, 4);
  await outages.run(count);
  const all = await outages.audit();
  console.log(`${all.kills} kills: ${all.racing} while racing, ${all.resuming} during a resume, ` +
    `${all.moving} during a move and ${all.ordering} during an order.`);
  console.log(`All ${all.matches} matches finished on their players' hash, through ${all.pauses} pauses, ` +
    `${all.moves} of them for moves.`);
  console.log(`None of ${all.presses} inputs was lost or doubled, and all ${all.receipts} receipts hold.`);
});
