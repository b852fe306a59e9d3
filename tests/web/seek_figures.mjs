// Times verifying and seeking in Chromium, on the 8-car race of each built-in track.
import { owning } from '../fleet/harness.mjs';
import { cpuTimer, openPackagePage, recordRace, scratch } from './harness.mjs';

const limitMs = 100;
const seeks = Number(process.argv[2] ?? 150);
const goldenRatio = (1 + Math.sqrt(5)) / 2;
const cars = 'heavy,control,speed,heavy,control,speed,heavy,control';

/** Runs in the page, and gives the number of frames. */
async function verify() {
  const { Replay } = await import('/index.js');
  window.replay = await Replay.open(new Uint8Array(await (await fetch('/race.pwr')).arrayBuffer()));
  const { verdict, frames } = window.replay.verify();
  if (verdict !== 'holds') throw new Error(verdict);
  return frames;
}

/** Runs in the page. It reads all that is drawn of the frame, and gives the time by the clock. */
function seek(number) {
  const start = performance.now();
  window.replay.seek(number);
  const frame = window.replay.race.frame();
  for (const decode of [frame.cars, frame.pieces, frame.contacts]) decode();
  return performance.now() - start;
}

function summary(times) {
  const sorted = [...times].sort((a, b) => a - b);
  return `median ${sorted[times.length >> 1].toFixed(1)} ms, worst ${sorted.at(-1).toFixed(1)} ms`;
}

await owning(async (owner) => {
  const folder = scratch(owner);
  const page = await openPackagePage(owner, folder);
  const timed = await cpuTimer(page);
  for (const track of ['oval', 'urban', 'jungle', 'snowy']) {
    await recordRace(folder, '--track', track, '--cars', cars);
    const [frames, verifyMs] = await timed(verify);
    const [byClock, byCpu] = [[], []];
    for (let index = 0; index < seeks; ++index) {
      [byClock[index], byCpu[index]] = await timed(seek, Math.floor(frames * ((index * goldenRatio) % 1)));
    }
    console.log(`${track}: ${frames} frames verified in ${(verifyMs / 1000).toFixed(1)} s of CPU. ` +
      `A seek by CPU time: ${summary(byCpu)}; by the clock: ${summary(byClock)}`);
    if (Math.max(...byClock) >= limitMs) process.exitCode = 1;
  }
});
