import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inTree, pitwall } from '../fleet/harness.mjs';
import { bake, packageUrl, recordRace, run, scratch } from './harness.mjs';

const { LocalRace, Replay } = await import(packageUrl);
const sprint = inTree('tests/protocol/content/sprint.track.json');

async function optionsFor(t, track, cars) {
  const folder = scratch(t);
  const baked = [];
  for (const name of [track, ...cars]) baked.push(await bake(folder, name));
  return { track: baked[0], cars: baked.slice(1) };
}

function finish(race) {
  while (!race.over()) race.step([]);
  return race.state().hash;
}

test('a local race has the hash of `pitwall race`, with no bots and with them', async (t) => {
  const options = { ...await optionsFor(t, sprint, ['speed', 'heavy']), seed: 4 };
  const native = (...flags) =>
    recordRace(scratch(t), '--track', sprint, '--cars', 'speed,heavy', '--seed', '4', ...flags);
  const [idle, played] = [await native('--no-skills'), await native()];
  assert.notEqual(idle.hash, played.hash);

  const race = await LocalRace.create(options);
  assert.equal(finish(race), idle.hash);
  race.step([]);
  assert.equal(race.state().frame, idle.frames);
  assert.deepEqual([race.rulesName, race.rulesSha256], [idle.rules, idle.rules_sha256]);
  assert.deepEqual(race.results().map(({ seat, timeS }) => [seat, timeS]),
    idle.results.map((row) => [row.seat, row.time_s]));
  assert.equal(finish(await LocalRace.create({ ...options, drivers: ['bot', 'expert'] })), played.hash);
});

test('each strength of bot plays as in `pitwall race`', async (t) => {
  const [cars, drivers] = [['speed', 'heavy', 'control'], ['novice', 'amateur', 'expert']];
  const native = await recordRace(scratch(t), '--track', 'oval', '--cars', cars.join(), '--drivers', drivers.join());
  const race = await LocalRace.create({ ...await optionsFor(t, 'oval', cars), drivers });
  assert.equal(finish(race), native.hash);
});

test('it takes rules, laps, rounds, a grid and a seed of 64 bits', async (t) => {
  const folder = scratch(t);
  const [rules, seed] = [join(folder, 'cup.rules.json'), '18446744073709551615'];
  const chip = { name: 'plain-chip', type: 'chip', material: 'abs', mass: 0.001,
    shapes: [{ box: [0.01, 0.002, 0.01] }], skills: ['boost'] };
  writeFileSync(rules, JSON.stringify({ base: 'open', points: [9, 4], class: { parts: [chip] } }));
  const native = await recordRace(folder, '--track', 'circuit', '--cars', 'kit,kit', '--rules', rules, '--seed', seed,
    '--laps', '2', '--rounds', '2', '--grid', '1,0', '--drivers', 'random,bot');
  const race = await LocalRace.create({ ...await optionsFor(t, 'circuit', ['kit', 'kit']),
    rules: await bake(folder, rules), seed, laps: 2, rounds: 2, grid: [1, 0], drivers: ['random', 'bot'] });
  assert.equal(finish(race), native.hash);
  assert.deepEqual(race.points, [9, 4]);
  assert.deepEqual(race.classParts.map(({ name, kind, material, skills }) => [name, kind, material, skills]),
    [['plain-chip', 'chip', 'abs', ['boost']]]);
});

test("a car's wheels bear its weight and roll at its speed, and an electric motor has readings", async (t) => {
  const rules = await bake(scratch(t), 'open');
  const race = await LocalRace.create({ ...await optionsFor(t, sprint, ['kit', 'speed']), rules });
  while (race.state().clockFrames < 40) race.step();
  const kindOf = ({ part }) => race.pieces.find((piece) => piece.seat === 0 && piece.part === part).kind;
  const tires = race.wheels(0).filter((wheel) => kindOf(wheel) === 'tire');
  const speed = Math.hypot(...race.cars()[0].velocity);
  assert.equal(tires.length, 4);
  for (const { speedMps } of tires) assert(Math.abs(speedMps / speed - 1) < 0.2, `${speedMps} at ${speed}`);
  const weightN = tires.reduce((sum, { loadN }) => sum + loadN, 0);
  assert(weightN > 0.9 && weightN < 1.6, `${weightN} N`);

  const [{ rpm, currentA, volts, chargeLeft, temperatureC }, simple] = race.motors();
  assert.equal(simple, null);
  assert(rpm > 2000 && currentA > 0 && volts > 1 && volts < 3.3 && chargeLeft > 0.99 && chargeLeft < 1);
  assert(temperatureC > 15 && temperatureC < 40);
});

test('a race that was rolled back records what stood, and never passes for a match', async (t) => {
  const options = { ...await optionsFor(t, sprint, ['speed', 'heavy']), drivers: ['player', 'bot'] };
  const race = await LocalRace.create(options);
  while (race.state().clockFrames < 2) race.step();
  const saved = race.save();
  race.step([{ seat: 0, action: 'press', skill: 'jump' }]);
  race.restore(saved);
  race.step([{ seat: 0, action: 'press', skill: 'boost' }]);
  const own = (inputs) => inputs.filter(({ seat }) => seat === 0);
  const pressed = own(race.inputs());
  assert.deepEqual(pressed.map(({ skill, effect }) => [skill, effect]), [['boost', 'acted']]);
  const events = [];
  while (!race.over()) {
    race.step();
    events.push(...race.events());
  }

  const path = join(scratch(t), 'practice.pwr');
  writeFileSync(path, race.replay());
  assert.match(await run('.', pitwall, 'verify', path),
    new RegExp(`holds: .*${race.state().hash}.*an offline race, not a match`));
  const replay = await Replay.open(race.replay());
  assert.equal(replay.verify().verdict, 'holds');
  assert.deepEqual([own(replay.inputs()), replay.events(), replay.race.matchId], [pressed, events, '']);
  assert.equal((await Replay.open(race.replay(), { keys: ['1'.repeat(64)] })).verify().verdict, 'mismatch');

  const ghost = await LocalRace.create({ ...options, drivers: undefined });
  const inputs = replay.inputs();
  for (let at = 0; !ghost.over(); ++at) ghost.step(inputs.filter(({ frame }) => frame === at));
  assert.equal(ghost.state().hash, race.state().hash);
});

test('bad options and inputs are refused by name, and change nothing', async (t) => {
  const options = await optionsFor(t, sprint, ['speed', 'heavy']);
  for (const [change, message] of [
    [{ track: options.cars[0] }, /^track/], [{ track: 'oval' }, /^track: must be a Uint8Array/],
    [{ cars: [] }, /^cars/], [{ cars: Array(9).fill(options.cars[0]) }, /^cars: a race has at most 8/],
    [{ cars: [options.cars[0], options.track] }, /^cars\[1\]/], [{ rules: new Uint8Array() }, /^rules/],
    [{ laps: 0 }, /^laps/], [{ laps: 1.5 }, /^laps/], [{ rounds: 99 }, /^rounds/], [{ seed: -1 }, /^seed/],
    [{ seed: 2 ** 60 }, /^seed/], [{ grid: [0, 0] }, /^grid/], [{ grid: [0, 257] }, /^grid\[1\]/],
    [{ drivers: ['bot'] }, /^drivers: lists 1/], [{ drivers: ['bot', 'robot'] }, /^drivers\[1\]: 'robot'/],
  ]) await assert.rejects(LocalRace.create({ ...options, ...change }), { message });

  const race = await LocalRace.create({ ...options, drivers: ['player', 'bot'] });
  const press = { seat: 0, action: 'press', skill: 'boost' };
  const before = race.save();
  assert.throws(() => race.step([press, { ...press, seat: 1 }]), /inputs\[1\].seat: is played by a bot/);
  assert.throws(() => race.step([{ ...press, seat: 2 }]), /inputs\[0\].seat: must be less than 2/);
  assert.throws(() => race.step([{ ...press, skill: 'bost' }]), /inputs\[0\].skill: 'bost'/);
  assert.throws(() => race.step(Array(129).fill(press)), /at most 128/);
  assert.throws(() => race.restore(options.track), /not a saved race/);
  assert.throws(() => race.restore(before.subarray(0, -1)), /cut off or changed/);
  const other = await LocalRace.create(options);
  assert.throws(() => race.restore(other.save()), /of a race with another/);
  assert.deepEqual(race.save(), before);
});
