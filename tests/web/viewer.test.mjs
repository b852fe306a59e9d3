import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { inTree, pitwall, readTree, Run, Server, until } from '../fleet/harness.mjs';
import { launchBrowser, openPage, packageUrl, patient, recordRace, replayOf, run, scratch } from './harness.mjs';
import {
  assertWellBehaved, countPixels, drop, findPixels, holdInMidRace, openPlainPage, shows, showsFrame, smallScreen,
} from './viewer_harness.mjs';

const { Replay } = await import(packageUrl);
const sprint = inTree('tests/protocol/content/sprint.track.json');
const markup = '<img src=x>';
const view = async (t, path, env) => (await new Run(t, pitwall, ['view', '--json', path], env).firstLine()).url;

test('the viewer', async (suite) => {
  const browser = await launchBrowser(suite);
  const folder = scratch(suite);
  const car = { ...JSON.parse(readTree('server/content/builtin/control.car.json')), name: markup };
  writeFileSync(join(folder, 'odd.car.json'), JSON.stringify(car));
  const race = await recordRace(folder, '--track', sprint, '--cars', 'heavy,odd.car.json,speed');
  const replay = await Replay.open(race.bytes);
  replay.verify();
  const hashAt = (frame) => (replay.seek(frame), replay.race.state().hash);
  const viewing = new Run(suite, pitwall, ['view', '--json', race.path]);
  const { url } = await viewing.firstLine();

  await suite.test('draws the followed car, and the forces on it', async (t) => {
    const page = await openPage(t, browser, smallScreen);
    await page.goto(`${url}#frame=190&follow=0`);
    await showsFrame(page, 190);
    const plain = await countPixels(page);
    await page.keyboard.press('f');
    await page.waitForSelector('#force-key');
    const withForces = await countPixels(page);
    assert(plain.red > 100 && withForces.white > plain.white, JSON.stringify([plain, withForces]));
    assertWellBehaved(page, new URL(url).host);
  });

  await suite.test('verifies its file, steps, scrubs, plays slowly and links to a frame', async (t) => {
    const page = await openPlainPage(t, browser);
    await page.goto(`${url}#frame=200&follow=1`);
    await shows(page, 'badge', 'Holds, signer not checked');
    await showsFrame(page, 200);
    assert.equal(await page.textContent('#standings [aria-pressed=true] .name'), markup);

    for (const [key, frame] of [['ArrowRight', 201], ['Shift+ArrowLeft', 141], ['End', race.frames], ['Home', 0]]) {
      await page.keyboard.press(key);
      await showsFrame(page, frame);
      assert.equal(await page.textContent('#hash'), hashAt(frame));
    }

    const lanes = await page.locator('#timeline').boundingBox();
    await page.mouse.move(lanes.x + 40, lanes.y + 4);
    await page.mouse.down();
    await page.mouse.move(lanes.x + lanes.width, lanes.y + 4);
    await page.mouse.up();
    await showsFrame(page, race.frames);
    for (const { seat, rank, time_s: time } of race.results) {
      const row = page.locator('#standings .row').nth(seat);
      assert.equal(await row.locator('.rank').textContent(), String(rank));
      assert.equal(await row.locator('.gap').textContent(), `0:0${time.toFixed(3)}`);
    }

    const finish = replay.events().find(({ kind, seat }) => kind === 'finish' && seat === 1);
    await page.click('#log .line:has-text("finished")');
    await showsFrame(page, finish.frame + 1);
    await page.click('#forces');
    await page.click('#link');
    const sha256 = createHash('sha256').update(race.bytes).digest('hex');
    assert.equal(new URL(page.url()).hash, `#file=${sha256.slice(0, 16)}&frame=${finish.frame + 1}&follow=1&forces=1`);

    await page.keyboard.press('Home');
    await page.selectOption('#speed', '0.02');
    const began = performance.now();
    await page.click('#play');
    await page.waitForFunction(() => document.getElementById('frame').textContent === '0');
    await page.waitForFunction(() => document.getElementById('frame').textContent !== '0');
    assert(performance.now() - began > 800, 'at a fiftieth of the speed, a frame lasts 833 ms');
    assertWellBehaved(page, new URL(url).host);
  });

  for (const name of ['door', 'straight', 'obstacles']) {
    await suite.test(`plays the scene ${name}, as the lab runs it`, async (t) => {
      const scene = { ...JSON.parse(readTree(`examples/${name}.scene.json`)), frames: 30, every: 10 };
      writeFileSync(join(folder, 'plain.car.json'), readTree('examples/plain.car.json'));
      writeFileSync(join(folder, 's.scene.json'), JSON.stringify(scene));
      const printed = await run(folder, pitwall, 'lab', 's.scene.json');
      const trace = printed.trim().split('\n').map((line) => JSON.parse(line));
      const served = await view(t, join(folder, 's.scene.json'));
      const page = await openPage(t, browser, smallScreen);
      await page.goto(`${served}#frame=20`);
      await shows(page, 'badge', 'Scene');
      await showsFrame(page, 20);
      assert.equal(await page.textContent('#hash'), trace[2].hash);
      assert.equal(await page.locator('#standings .row').count(), scene.cars?.length ?? 0);
      if (name === 'straight') assert((await countPixels(page)).red > 100);
      await page.keyboard.press(' ');
      await showsFrame(page, 30);
      assert.equal(await page.textContent('#hash'), trace[3].hash);
      assertWellBehaved(page, new URL(served).host);
    });
  }

  await suite.test('draws a texture, and not its mirror image', async (t) => {
    // A level square whose image has red, green, blue and yellow in its quarters.
    copyFileSync(inTree('tests/compatibility/sources/livery.glb'), join(folder, 'livery.glb'));
    const scene = { frames: 1, bodies: [{ name: 'mat', fixed: true, look: 'livery.glb' }] };
    writeFileSync(join(folder, 'mat.scene.json'), JSON.stringify(scene));
    const page = await openPage(t, browser, { viewport: { width: 800, height: 420 } });
    await page.goto(await view(t, join(folder, 'mat.scene.json')));
    const tests = ['100', '010', '001', '110'].map((lit) =>
      (...levels) => levels.every((level, channel) => (lit[channel] === '1' ? level > 170 : level < 70)));
    const middle = (places) => [0, 1].map((axis) => places.reduce((sum, at) => sum + at[axis], 0) / places.length);
    const [red, green, blue] = await until(async () => {
      const quarters = await findPixels(page, undefined, ...tests);
      return quarters.every(({ length }) => length > 200) && quarters.map(middle);
    });
    // From above, at any heading, green is a quarter turn anticlockwise from blue as seen from red.
    assert((green[0] - red[0]) * (blue[1] - red[1]) > (green[1] - red[1]) * (blue[0] - red[0]));
    assert.deepEqual(page.seen.errors, []);
  });

  await suite.test('draws the last frame of a replay of physics 1', async (t) => {
    const [{ file, hash, frames }] = JSON.parse(readTree('tests/compatibility/0.1.0/expected.json')).replays;
    const page = await openPage(t, browser, smallScreen);
    await page.goto(`${await view(t, inTree(`tests/compatibility/0.1.0/${file}`))}#frame=${frames}`);
    await page.waitForFunction((wanted) => document.getElementById('hash').textContent === wanted, hash);
    assert.deepEqual(page.seen.errors, []);
  });

  await suite.test('says what is wrong with a dropped file', async (t) => {
    const page = await openPlainPage(t, browser);
    await page.goto(url);
    await shows(page, 'badge', 'Holds');
    await drop(page, race.bytes.subarray(0, race.bytes.length - 50));
    await shows(page, 'badge', 'Incomplete');
    await drop(page, race.bytes.map((byte, at) => (at === race.bytes.length - 50 ? byte ^ 1 : byte)));
    await shows(page, 'badge', 'Mismatch');
    await drop(page, Buffer.from('not a replay'));
    await shows(page, 'notice', 'Cannot show dropped.pwr.\nIt is unusable');
    assertWellBehaved(page, new URL(url).host);
  });

  await suite.test("watches a match at the server's web port, then checks its replay's signer", async (t) => {
    await run(folder, pitwall, 'keygen', 'key');
    const server = await Server.start(t, { ...patient, PITWALL_SIGNING_KEY: join(folder, 'key') });
    const match = await server.create({ seats: 2, bots: 1, pace: 'fast' });
    const page = await openPlainPage(t, browser);
    await page.goto(`http://${server.web}/#watch=forged`);
    await shows(page, 'notice', 'Cannot show the match');
    await page.fill('#ticket', match.spectator_ticket);
    await page.click('#watch button');
    await shows(page, 'notice', 'Waiting for the race');
    await shows(page, 'notice', 'Seat 1 · control · bot');

    const player = await holdInMidRace(t, server, match);
    await shows(page, 'badge', 'Live');
    player.goOn();
    const { endHash, frame } = await player.ended;
    await shows(page, 'badge', 'Finished');
    await page.keyboard.press('End');
    await showsFrame(page, frame);
    assert.equal(await page.textContent('#hash'), endHash);
    await shows(page, 'log', 'finished');

    await page.goto(`http://${server.web}/#match=${match.id}&frame=200`);
    const file = await replayOf(server, match);
    await drop(page, file);
    await shows(page, 'badge', 'Untrusted');
    assert.equal(await page.getAttribute('#badge', 'data-tone'), 'warning');
    await showsFrame(page, 200);
    await page.click('#badge');
    await page.fill('#keys', readFileSync(join(folder, 'key.pub'), 'utf8'));
    await page.click('#check');
    await shows(page, 'badge', 'Holds, signer checked');
    assertWellBehaved(page, server.web);

    // This user's own server signed it, which `pitwall view` knows and another user's does not.
    writeFileSync(join(folder, 'match.pwr'), file);
    for (const [env, label] of [[{}, 'Holds, signer checked'], [{ XDG_STATE_HOME: folder }, 'Untrusted']]) {
      await page.goto(await view(t, join(folder, 'match.pwr'), env));
      await shows(page, 'badge', label);
    }
  });

  await suite.test('is stopped by a signal, and refuses what is no replay', async (t) => {
    viewing.child.kill('SIGINT');
    assert.equal(await viewing.ended, 0);
    const refused = new Run(t, pitwall, ['view', join(folder, 'odd.car.json')]);
    assert.equal(await refused.ended, 2);
    assert.match(refused.err, /odd\.car\.json: /);
  });
});
