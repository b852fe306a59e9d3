// Usage: figures.mjs FILES
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Run, Server, bot, owning, pitwall } from '../fleet/harness.mjs';
import { scratchFolder, verify } from './killings.mjs';

const threeMinutes = 180 * 60;
const files = Number(process.argv[2]);

/** Real clients, so that arrivals and round trips are in it. */
async function record(owner, folder) {
  const server = await Server.start(owner, { PITWALL_REPLAYS: folder });
  const players = [...Array(8).keys()].map((seat) => ({ car: ['heavy', 'control', 'speed'][seat % 3] }));
  const match = await server.create({ track: 'oval', seats: 8, laps: 9, seed: 1, pace: 'fast', players });
  await Promise.all(match.tickets.map((ticket) => bot(owner, server.listen, ticket).json()));
  return join(folder, `${match.id}.pwr`);
}

async function secondsToVerify(...args) {
  const began = performance.now();
  for (const each of await verify(...args)) assert.equal(each.verdict, 'holds', each.reason);
  return (performance.now() - began) / 1000;
}

await owning(async (owner) => {
  const folder = scratchFolder(owner);
  const replay = await record(owner, folder);
  const { frames, bytes, inputs } = await new Run(owner, pitwall, ['inspect', replay]).json();
  const kb = (count) => `${(count / 1000).toFixed(1)} KB`;
  const rest = bytes.file - bytes.content - bytes.keyframes;
  console.log(`8 cars, ${(frames / 60).toFixed(0)} s, ${inputs.length} inputs: ${kb(bytes.file)} in all`);
  console.log(`content ${kb(bytes.content)}, keyframes ${kb(bytes.keyframes)}`);
  console.log(`inputs, hashes and signatures ${kb(rest)}; the limit is 100 KB`);

  const times = [];
  for (let i = 0; i < 3; i++) times.push(await secondsToVerify(replay));
  const one = times.sort((a, b) => a - b)[1];
  const speed = frames / 60 / one;
  console.log(`one file: ${one.toFixed(2)} s, ${speed.toFixed(0)} times real time; the least is 100`);
  const many = await secondsToVerify(...Array(files).fill(replay));
  console.log(`${files} files on ${availableParallelism()} cores: ${((files * one) / many).toFixed(2)} times as fast`);
  if ((rest * threeMinutes) / Math.min(frames, threeMinutes) >= 100_000 || speed < 100) process.exitCode = 1;
});
