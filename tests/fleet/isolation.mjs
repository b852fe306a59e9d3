// Run by `./dev isolation`.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, setPriority, tmpdir } from 'node:os';
import { Server, owning, readTree, until } from './harness.mjs';

const seconds = Number(process.argv[2]);
assert(seconds > 0, 'Usage: isolation [SECONDS]');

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

function makeContent(owner) {
  const folder = mkdtempSync(`${tmpdir()}/pitwall-`);
  owner.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(`${folder}/terrain.glb`, terrainGlb());
  return folder;
}

/** Repeats `disturb` for the length of a phase, and says how late the ticks were meanwhile. */
async function measure(server, beside, disturb) {
  const before = await server.metrics();
  let times = 0;
  for (const end = Date.now() + seconds * 1000; Date.now() < end;) await disturb(++times);
  const after = await server.metrics();
  const buckets = Object.keys(after)
    .filter((series) => series.startsWith('pitwall_tick_lateness_seconds_bucket'))
    .map((series) => ({
      ms: 1000 * Number(series.split('"')[1].replace('Inf', 'Infinity')),
      ticks: after[series] - before[series],
    }));
  const { ticks } = buckets.at(-1);
  const late = ticks - buckets.find(({ ms }) => ms === 2).ticks;
  return {
    beside,
    times,
    ticks,
    'over 2 ms late': late,
    'all within, ms': buckets.find((each) => each.ticks === ticks).ms,
  };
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
  const over = async (match) => until(async () => (await server.show(match)).hash);
  const recorded = await race({ pace: 'fast' });
  await over(recorded);
  const replay = await (await server.call('GET', `/v1/matches/${recorded.id}/replay`)).arrayBuffer();
  for (let i = 0; i < 4; i++) await race({ laps: 99 });

  const rest = () => new Promise((done) => setTimeout(done, 1000));
  const scrape = async () => (await server.call('GET', '/metrics')).arrayBuffer();
  const verify = async () =>
    assert.equal((await (await server.call('POST', '/v1/verify', replay)).json()).verdict, 'holds');
  // Each is moved a little, so that no cache can spare the bake. It runs paced, and is thrown away.
  const bake = async (turn) => {
    const bodies = [{ name: 'terrain', fixed: true, position: [turn / 100, 0, 0], shapes: [{ mesh: 'terrain.glb' }] }];
    writeFileSync(
      `${content}/hills.track.json`,
      JSON.stringify({ ...JSON.parse(readTree('examples/oval.track.json')), bodies }),
    );
    const match = await race({ track: 'hills', seats: 1, bots: 1 });
    await until(async () => (await server.show(match)).frame > 0);
    await server.call('DELETE', `/v1/matches/${match.id}`);
  };
  const unpaced = async () => over(await race({ pace: 'fast' }));
  await rest();
  const rows = [];
  for (const [name, disturb] of Object.entries({
    nothing: rest,
    scrapes: scrape,
    verifies: verify,
    bakes: bake,
    unpaced,
  })) {
    rows.push(await measure(server, name, disturb));
  }
  console.table(rows);
  const [quiet] = rows;
  for (const row of rows) {
    assert(row['over 2 ms late'] <= 0.01 * row.ticks, `over 1% of ticks were late beside ${row.beside}`);
    assert(row['all within, ms'] <= Math.max(quiet['all within, ms'], 8), `a tick was held up beside ${row.beside}`);
  }
});
