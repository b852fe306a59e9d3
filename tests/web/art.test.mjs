// livery.glb is a level square whose image has a colour in each quarter, and a fin with vertex colours.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inTree, pitwall, readTree, Run, Server, until } from '../fleet/harness.mjs';
import { bake, launchBrowser, openPage, packageUrl, patient, scratch } from './harness.mjs';

const { connect, LocalRace, Replay } = await import(packageUrl);
const livery = inTree('tests/compatibility/sources/livery.glb');
const sprint = inTree('tests/protocol/content/sprint.track.json');

/** Writes a file beside a copy of the livery, and gives its path. */
function besideLivery(t, name, content) {
  const folder = scratch(t);
  copyFileSync(livery, join(folder, 'livery.glb'));
  writeFileSync(join(folder, name), JSON.stringify(content));
  return join(folder, name);
}

function bakeCar(t, look) {
  const car = JSON.parse(readTree('examples/plain.car.json'));
  car.parts[1].look = look;
  return bake(scratch(t), besideLivery(t, 'my.car.json', car));
}

function assertLiveried(race, seat) {
  const piece = race.pieces.findIndex((each) => each.seat === seat && each.part === 1);
  const [square, fin, ball, ...others] = race.surfaces(piece);
  assert.deepEqual([race.pieces[piece].hasLook, others, race.surfaces(piece + 1)], [true, [], []]);
  assert.deepEqual([...square.positions.subarray(0, 6)], [-1 / 32, 0, -1 / 32, -1 / 32, 0, 1 / 32]);
  assert.deepEqual([...square.uvs], [0, 0, 0, 1, 1, 0, 1, 0, 0, 1, 1, 1]);
  assert.deepEqual(square.material.colourTexture, { image: 0, wrapU: 'clamp', wrapV: 'mirror', nearest: true });
  assert.deepEqual([...fin.colours], [1, 1, 1, 1, 1, 0, 1, 1, 0, 1, 1, 1]);
  assert.equal(fin.normals[0], -1);
  const { colour, alphaMode, doubleSided, colourTexture } = fin.material;
  assert.deepEqual([colour, alphaMode, doubleSided, colourTexture], [[1, 1, 1, 0.75], 'blend', true, null]);
  assert.equal(race.mesh(piece).positions.length, 3 * 9 + ball.positions.length);

  const { file, ...facts } = race.image(0);
  assert.deepEqual(facts, { type: 'image/png', width: 16, height: 16 });
  assert(file.length > 50 && readFileSync(livery).includes(file));
  assert.throws(() => race.image(1), /no image 1/);
}

const look = [{ mesh: 'livery.glb', scale: 1 / 16 }, { sphere: 0.004 }];

test('a player\'s art reaches another player and the replay, and changes no hash', async (t) => {
  const car = await bakeCar(t, look);
  const server = await Server.start(t, patient);
  const match = await server.create({ track: JSON.parse(readFileSync(sprint)), seats: 2, pace: 'fast', seed: 1 });
  const players = await Promise.all(match.tickets.map((ticket) => connect(`ws://${server.web}/play`, { ticket, car })));
  t.after(() => players.forEach((player) => player.close()));
  const [{ endHash }] = await Promise.all(players.map(({ ended }) => ended));
  assertLiveried(players[1].client.race(), 0);
  const response = await server.call('GET', `/v1/matches/${match.id}/replay`);
  assertLiveried((await Replay.open(new Uint8Array(await response.arrayBuffer()))).race, 1);

  const bare = await bakeCar(t);
  const race = await LocalRace.create({ track: await bake(scratch(t), sprint), cars: [bare, bare] });
  while (!race.over()) race.step();
  assert.equal(race.state().hash, endHash);
});

/** Runs in the page. Gives the middle of the pixels of each of red, green, blue and yellow, if all four show. */
async function findQuarters(numbers) {
  const image = await createImageBitmap(new Blob([new Uint8Array(numbers)]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const sums = new Map(['100', '010', '001', '110'].map((channels) => [channels, { x: 0, y: 0, count: 0 }]));
  for (let at = 0; at < data.length / 4; ++at) {
    const channels = Array.from(data.subarray(4 * at, 4 * at + 3), (level) => (level > 170 ? 1 : level < 70 ? 0 : '?'));
    const sum = sums.get(channels.join(''));
    if (!sum) continue;
    sum.x += at % image.width;
    sum.y += Math.floor(at / image.width);
    ++sum.count;
  }
  const all = [...sums.values()];
  return all.every(({ count }) => count > 200) && all.map(({ x, y, count }) => [x / count, y / count]);
}

test('the viewer draws a texture, and not its mirror image', async (t) => {
  const scene = besideLivery(t, 'mat.scene.json', { frames: 1,
    bodies: [{ name: 'mat', fixed: true, look: 'livery.glb' }] });
  const view = new Run(t, pitwall, ['view', scene, '--json']);
  const { url } = JSON.parse(await until(() => view.out.includes('\n') && view.out));
  const page = await openPage(t, await launchBrowser(t), { viewport: { width: 800, height: 420 } });
  await page.goto(url);
  const [red, green, blue] = await until(async () => page.evaluate(findQuarters, [...await page.screenshot()]));
  // From above, at any heading, green is a quarter turn anticlockwise from blue as seen from red.
  assert((green[0] - red[0]) * (blue[1] - red[1]) > (green[1] - red[1]) * (blue[0] - red[0]));
  assert.deepEqual(page.seen.errors, []);
});
