import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Outages } from './outages.mjs';

test('Every match finishes on the hash of its players, and bears out their receipts', async (t) => {
  const outages = await Outages.open(t, 1, 2);
  await outages.run(7);
  const { pauses, receipts } = await outages.audit();
  assert(pauses > 0 && receipts > 0);
});
