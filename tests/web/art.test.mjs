// livery.glb is a level square whose image has a colour in each quarter, and a fin with vertex colours.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inTree, readTree, Server } from '../fleet/harness.mjs';
import { bake, enter, packageUrl, patient, replayOf, scratch } from './harness.mjs';

const { LocalRace, Replay } = await import(packageUrl);
const livery = inTree('tests/compatibility/sources/livery.glb');
const sprint = inTree('tests/protocol/content/sprint.track.json');

function bakeCar(t, look) {
  const folder = scratch(t);
  const car = JSON.parse(readTree('examples/plain.car.json'));
  car.parts[1].look = look;
  copyFileSync(livery, join(folder, 'livery.glb'));
  writeFileSync(join(folder, 'my.car.json'), JSON.stringify(car));
  return bake(folder, 'my.car.json');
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
  const url = `ws://${server.web}/play`;
  const players = await Promise.all(match.tickets.map((ticket) => enter(t, url, { ticket, car })));
  const [{ endHash }] = await Promise.all(players.map(({ ended }) => ended));
  assertLiveried(players[1].client.race(), 0);
  assertLiveried((await Replay.open(await replayOf(server, match))).race, 1);

  const bare = await bakeCar(t);
  const race = await LocalRace.create({ track: await bake(scratch(t), sprint), cars: [bare, bare] });
  while (!race.over()) race.step();
  assert.equal(race.state().hash, endHash);
});
