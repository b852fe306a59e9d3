// Times a rollback in Chromium, all through the 8-car race of each built-in track.
import { owning } from '../fleet/harness.mjs';
import { bake, cpuTimer, openPackagePage, recordRace, scratch } from './harness.mjs';

const depth = 12;
const repeats = 4;
const limitMs = 1000 / 60 / 4;
const every = Number(process.argv[2] ?? 30);
const cars = ['heavy', 'control', 'speed', 'heavy', 'control', 'speed', 'heavy', 'control'];

/** Runs in the page. The recorded bots' inputs stand for those of 8 players. */
async function load(names) {
  const { LocalRace, Replay } = await import('/index.js');
  const [file, track, ...baked] = await Promise.all(['race.pwr', 'track', ...names]
    .map(async (name) => new Uint8Array(await (await fetch(`/${name}`)).arrayBuffer())));
  window.inputs = [];
  for (const input of (await Replay.open(file)).inputs()) (window.inputs[input.frame] ??= []).push(input);
  window.saved = null;
  window.race = await LocalRace.create({ track, cars: baked });
}

/** Runs in the page. Goes on to that frame by way of the last save, and says how the race stands. */
function advance(target) {
  const { race, inputs } = window;
  if (window.saved) race.restore(window.saved);
  for (let { frame } = race.state(); frame < target; ++frame) race.step(inputs[frame]);
  window.saved = race.save();
  return race.state();
}

/** Runs in the page. A rollback is a save, a restore and its steps. Gives the least time by the clock. */
function rollBack([from, depth, repeats]) {
  const { race, inputs, saved } = window;
  return Math.min(...Array.from({ length: repeats }, () => {
    const start = performance.now();
    race.save();
    race.restore(saved);
    for (let frame = from; frame < from + depth; ++frame) race.step(inputs[frame]);
    return performance.now() - start;
  }));
}

const at = (times, share) => [...times].sort((a, b) => a - b)[Math.floor(share * (times.length - 1))];
const summary = (times) => `median ${at(times, 0.5).toFixed(1)} ms, ` +
  `95th percentile ${at(times, 0.95).toFixed(1)} ms, worst ${at(times, 1).toFixed(1)} ms`;

await owning(async (owner) => {
  const folder = scratch(owner);
  const page = await openPackagePage(owner, folder);
  const timed = await cpuTimer(page);
  for (const car of new Set(cars)) await bake(folder, car, car);
  for (const track of ['oval', 'urban', 'jungle', 'snowy']) {
    await bake(folder, track, 'track');
    const native = await recordRace(folder, '--track', track, '--cars', cars.join());
    await page.evaluate(load, cars);
    const [byClock, byCpu] = [[], []];
    let state;
    for (let frame = 0; !(state = await page.evaluate(advance, frame)).over; frame += every) {
      if (state.clockFrames < 0) continue;
      const [clockMs, cpuMs] = await timed(rollBack, [frame, depth, repeats]);
      byClock.push(clockMs);
      byCpu.push(cpuMs / repeats);
    }
    if (state.hash !== native.hash) throw new Error(`${track}: the rollbacks changed the race`);
    console.log(`${track}: ${byCpu.length} rollbacks. By CPU time: ${summary(byCpu)}; ` +
      `by the clock: ${summary(byClock)}`);
    if (at(byCpu, 0.95) >= limitMs) process.exitCode = 1;
  }
});
