// Times verifying and seeking in Chromium, on the 8-car race of each built-in track.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';

import { listen, owning } from '../fleet/harness.mjs';
import { launchBrowser, openPage, recordRace, scratch, webFolder } from './harness.mjs';

const limitMs = 100;
const seeks = Number(process.argv[2] ?? 300);
const cars = 'heavy,control,speed,heavy,control,speed,heavy,control';

/** Runs in the page. A seek includes reading all that is drawn of the frame. */
async function measure(count) {
  const { Replay } = await import('/index.js');
  const file = new Uint8Array(await (await fetch('/race.pwr')).arrayBuffer());
  const began = performance.now();
  const replay = await Replay.open(file);
  const { verdict, frames } = replay.verify();
  if (verdict !== 'holds') throw new Error(verdict);
  const verifyMs = performance.now() - began;
  const times = Array.from({ length: count }, (_, index) => {
    const start = performance.now();
    replay.seek(Math.floor(frames * ((index * 0.6180339887) % 1)));
    const frame = replay.race.frame();
    for (const decode of [frame.cars, frame.pieces, frame.contacts]) decode();
    return performance.now() - start;
  }).sort((a, b) => a - b);
  return { frames, verifyMs, medianMs: times[count >> 1], worstMs: times.at(-1) };
}

await owning(async (owner) => {
  const folder = scratch(owner);
  const port = await listen(owner, createServer(({ url }, response) => {
    if (!['/index.js', '/pitwall.wasm', '/race.pwr'].includes(url)) return response.end('<!doctype html>');
    response.setHeader('content-type', url === '/index.js' ? 'text/javascript' : 'application/octet-stream');
    response.end(readFileSync(join(url === '/race.pwr' ? folder : join(webFolder, 'package'), basename(url))));
  }));
  const page = await openPage(owner, await launchBrowser(owner));
  await page.goto(`http://127.0.0.1:${port}/`);
  for (const track of ['oval', 'urban', 'jungle', 'snowy']) {
    await recordRace(folder, '--track', track, '--cars', cars);
    const { frames, verifyMs, medianMs, worstMs } = await page.evaluate(measure, seeks);
    console.log(`${track}: ${frames} frames verified in ${(verifyMs / 1000).toFixed(2)} s; ` +
      `of ${seeks} seeks, median ${medianMs.toFixed(1)} ms, worst ${worstMs.toFixed(1)} ms`);
    if (worstMs >= limitMs) process.exitCode = 1;
  }
});
