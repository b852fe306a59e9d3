// Run by `./dev stress isolation`.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, setPriority, tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server, owning, readTree, until } from './harness.mjs';

const seconds = Number(process.argv[2]);
assert(seconds > 0, 'Usage: ./dev stress isolation [SECONDS]');

/** Rolling ground of 500 by 500 squares, below the road. */
function terrainGlb() {
  const side = 501;
  const points = Float32Array.from({ length: side * side * 3 }, (_, i) => {
    const [x, z] = [Math.floor(i / 3) % side, Math.floor(i / 3 / side)];
    return [x / 10 - 25, Math.sin(x / 7) * Math.cos(z / 5) * 0.2 - 1, z / 10 - 25][i % 3];
  });
  const corners = Uint32Array.from({ length: 500_000 * 3 }, (_, i) => {
    const square = Math.floor(i / 6);
    return square + Math.floor(square / 500) + [0, side, 1, 1, side, side + 1][i % 6];
  });
  const data = Buffer.concat([Buffer.from(points.buffer), Buffer.from(corners.buffer)]);
  const scene = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: side * side, type: 'VEC3' },
      { bufferView: 0, byteOffset: points.byteLength, componentType: 5125, count: corners.length, type: 'SCALAR' },
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
  });
  const json = Buffer.from(scene.padEnd(Math.ceil(scene.length / 4) * 4));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const head = words(0x46546c67, 2, 28 + json.length + data.length, json.length, 0x4e4f534a);
  return Buffer.concat([head, json, words(data.length, 0x004e4942), data]);
}

const finds = ['faceted', 'wedged', 'heap', 'slivers', 'machines'];

function makeContent(owner) {
  const folder = mkdtempSync(`${tmpdir()}/pitwall-`);
  owner.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(`${folder}/terrain.glb`, terrainGlb());
  for (const file of finds.flatMap((find) => [`${find}.car.json`, `${find}.track.json`])) {
    writeFileSync(`${folder}/${file}`, readTree(`tests/worst_case/finds/${file}`));
  }
  return folder;
}

/** Repeats `disturb` for one turn, and says how the ticks and the neighbours fared meanwhile. */
async function measure(server, neighbours, disturb) {
  const look = async () => ({
    metrics: await server.metrics(),
    matches: await Promise.all(neighbours.map((match) => server.show(match))),
    at: performance.now() / 1000,
  });
  const before = await look();
  let times = 0;
  for (const end = Date.now() + (seconds * 1000) / finds.length; Date.now() < end; times++) await disturb();
  const after = await look();
  for (const match of after.matches) assert.equal(match.state, 'running', `a neighbour ended: ${match.reason}`);
  const grown = (series) => after.metrics[series] - before.metrics[series];
  const ticks = grown('pitwall_tick_lateness_seconds_count');
  const later = (bound) => 100 * (1 - grown(`pitwall_tick_lateness_seconds_bucket{le="${bound}"}`) / ticks);
  const frames = Math.min(...after.matches.map((match, i) => match.frame - before.matches[i].frame));
  return { times, frames, seconds: after.at - before.at, late: later(0.002), heldUp: later(0.008) };
}

const sum = (turns, key) => turns.reduce((total, turn) => total + turn[key], 0);
const median = (turns, key) => turns.map((turn) => turn[key]).sort((a, b) => a - b)[Math.floor(turns.length / 2)];
const framesLost = (turn) => 60 * turn.seconds - turn.frames;

/** A host stalls by itself, so lateness is judged by the median turn, against that of the quiet server. */
function judge(results) {
  const quiet = results.nothing;
  // A status counts frames ten at a time, and is up to a batch old.
  const allowedLoss = 20 + Math.max(0, ...quiet.map(framesLost));
  return Object.entries(results).flatMap(([name, turns]) =>
    [
      median(turns, 'late') > median(quiet, 'late') + 1 && `more ticks were over 2 ms late beside ${name}`,
      median(turns, 'heldUp') > median(quiet, 'heldUp') + 0.1 && `more ticks were over 8 ms late beside ${name}`,
      turns.some((turn) => framesLost(turn) > allowedLoss) && `a neighbour lost frames beside ${name}`,
    ].filter(Boolean),
  );
}

await owning(async (owner) => {
  const content = makeContent(owner);
  const server = await Server.start(owner, {
    PITWALL_CONTENT: content,
    PITWALL_TICK_THREADS: 1,
    PITWALL_MAX_TICK_LOAD: 0,
  });
  // What is measured is the server's own work, so this script must not compete with the ticks.
  setPriority(constants.priority.PRIORITY_LOW);
  const race = (order) => server.create({ track: 'oval', seats: 8, bots: 8, ...order });
  const reach = (match, frame) =>
    until(async () => {
      const status = await server.show(match);
      return status.frame >= frame || status.state === 'aborted';
    });
  const begun = (match) => reach(match, 1);
  const over = (match) => until(async () => (await server.show(match)).hash);
  const remove = async (match) => assert((await server.call('DELETE', `/v1/matches/${match.id}`)).ok);
  const recorded = await race({ pace: 'fast' });
  await over(recorded);
  const replay = await (await server.call('GET', `/v1/matches/${recorded.id}/replay`)).arrayBuffer();

  const rest = () => sleep(250);
  const scrapes = async () => (await server.call('GET', '/metrics')).arrayBuffer();
  const verifies = async () =>
    assert.equal((await (await server.call('POST', '/v1/verify', replay)).json()).verdict, 'holds');
  // Each is moved a little, so that no cache can spare the bake. It runs paced, and is thrown away.
  let baked = 0;
  const bakes = async () => {
    const position = [++baked / 100, 0, 0];
    const bodies = [{ name: 'terrain', fixed: true, position, shapes: [{ mesh: 'terrain.glb' }] }];
    writeFileSync(
      `${content}/hills.track.json`,
      JSON.stringify({ ...JSON.parse(readTree('examples/oval.track.json')), bodies }),
    );
    const match = await race({ track: 'hills', seats: 1, bots: 1 });
    await begun(match);
    await remove(match);
  };
  const unpaced = async () => over(await race({ pace: 'fast' }));

  // The disturbances take turns, so that all meet the same moods of a shared host.
  const results = {};
  const costliest = [];
  for (const find of finds) {
    const neighbours = [];
    while (neighbours.length < 4) neighbours.push(await race({ laps: 99 }));
    await Promise.all(neighbours.map(begun));
    const turn = async (name, disturb) => (results[name] ??= []).push(await measure(server, neighbours, disturb));
    for (const each of Object.entries({ nothing: rest, scrapes, verifies, bakes, unpaced })) await turn(...each);

    const costly = await race({ track: find, rules: 'open', players: Array(8).fill({ car: find }) });
    // By then its cars have reached the dead end.
    await reach(costly, 300);
    await turn('the costliest matches', rest);
    const { state, worst_frame: worst, worst_lag_ms: lag } = await server.show(costly);
    costliest.push({ find, state, 'worst frame, ms': worst?.ms, 'worst lag, ms': lag });
    await Promise.all([costly, ...neighbours].map(remove));
  }

  console.table(costliest);
  console.table(
    Object.entries(results).map(([beside, turns]) => ({
      beside,
      times: sum(turns, 'times'),
      'frames a second': Number((sum(turns, 'frames') / sum(turns, 'seconds')).toFixed(1)),
      '% over 2 ms late': Number(median(turns, 'late').toFixed(2)),
      '% over 8 ms late': Number(median(turns, 'heldUp').toFixed(2)),
    })),
  );
  assert.deepEqual(judge(results), []);
});
