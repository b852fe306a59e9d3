// The viewer as people meet it: by a link, on a phone, at the keyboard, and on a network that fails.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';

import { inTree, pitwall, Run, Server, until } from '../fleet/harness.mjs';
import {
  enter, launchBrowser, openPage, packageUrl, patient, recordRace, replayOf, run, scratch, startLink,
} from './harness.mjs';
import {
  assertWellBehaved, countPixels, drop, holdInMidRace, openPlainPage, shows, showsFrame, smallScreen,
} from './viewer_harness.mjs';

const { Replay } = await import(packageUrl);
const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.className);
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function saveJson(folder, name, value) {
  writeFileSync(join(folder, name), JSON.stringify(value));
  return name;
}

async function verified({ bytes }) {
  const replay = await Replay.open(bytes);
  assert.equal(replay.verify().verdict, 'holds');
  return replay;
}

/** A short race between high walls, in single file. Water slows each car, and the next runs into it. */
function recordBrawl(folder) {
  const route = [0, -3, -5].map((z) => ({ position: [0, 0, z], width: 0.3, wall_height: 0.6 }));
  const zones = [{ name: 'water', stretch: { from: 3.5, to: 3.8 }, drag: 12 }];
  return recordRace(folder, '--cars', 'heavy,control,speed,heavy,speed,control', '--grid', '0,1,2,3,4,5',
    '--track', saveJson(folder, 'ford.track.json', { name: 'ford', closed: false, route, zones }),
    '--rules', saveJson(folder, 'gentle.rules.json', { base: 'battle', damage: null }));
}

test('the viewer in use', async (suite) => {
  const browser = await launchBrowser(suite);
  const folder = scratch(suite);
  const race = await recordBrawl(folder);
  const other = await recordRace(scratch(suite), '--track', inTree('tests/protocol/content/sprint.track.json'),
    '--cars', 'speed');
  const replay = await verified(race);
  const [collision] = replay.collisions();
  const { url } = await new Run(suite, pitwall, ['view', '--json', race.path]).firstLine();
  const server = await Server.start(suite, patient);

  async function openReplay(t, hash, options) {
    const page = await openPlainPage(t, browser, options);
    await page.goto(url + hash);
    await shows(page, 'badge', 'Holds');
    return page;
  }

  await suite.test('names its file, and opens no other race under a link', async (t) => {
    const page = await openReplay(t, '#frame=10');
    assert.equal(await page.innerText('#file'), 'race.pwr');
    assert.match(await page.title(), /^race\.pwr/);

    for (const name of ['match=0123abcd', `file=${sha256(other.bytes).slice(0, 16)}`]) {
      await page.goto(`${url}#${name}&frame=20`);
      await shows(page, 'notice', name.split('=')[1]);
      assert.match(await page.innerText('#notice'), /^This link is to another race/);
      assert(await page.isHidden('#badge'));
    }
    await drop(page, race.bytes, 'wrong.pwr');
    await shows(page, 'notice', 'But wrong.pwr is');
    await drop(page, other.bytes, 'right.pwr');
    await shows(page, 'file', 'right.pwr');
    await showsFrame(page, 20);
    await page.reload();
    await page.click('#offer:has-text("Show race.pwr anyway")');
    await shows(page, 'file', 'race.pwr');
    assert.equal(new URL(page.url()).hash, '');

    await shows(page, 'badge', 'Holds');
    await page.click('#badge');
    await shows(page, 'verdict', sha256(race.bytes));
    await drop(page, race.bytes.map((byte, at) => (at === race.bytes.length - 50 ? byte ^ 1 : byte)));
    assert(await page.isHidden('#verdict'));
    await shows(page, 'badge', 'Mismatch');
    assertWellBehaved(page, new URL(url).host);
  });

  await suite.test('marks the collisions of the dispute report, and goes from mark to mark', async (t) => {
    const { seatA, seatB, frame } = collision;
    const { hits } = JSON.parse(await run(folder, pitwall, 'dispute', race.path, '--seat', String(seatB), '--json'));
    assert.deepEqual(
      replay.collisions().filter((each) => [each.seatA, each.seatB].includes(seatB)).map((each) => each.frame),
      hits.filter(({ event }) => event === 'collision').map((each) => each.frame));

    const page = await openReplay(t, `#frame=${frame}&follow=${seatB}`);
    await showsFrame(page, frame);
    const marksOfSeat = [...replay.inputs().filter(({ action }) => action === 'press'), ...replay.events()]
      .filter(({ seat }) => seat === seatB);
    for (const input of marksOfSeat) if (input.frame === frame && input.action) await page.keyboard.press('n');
    await page.keyboard.press('n');
    await shows(page, 'tip', `Frame ${frame}, seat ${seatB}: collided with seat ${seatA}`);
    await showsFrame(page, frame + 1);
    await shows(page, 'log', 'no damage');
    await page.keyboard.press('End');
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.press('P');
    await showsFrame(page, marksOfSeat.filter((mark) => mark.frame < race.frames - 2)
      .reduce((last, mark) => Math.max(last, mark.frame), frame) + 1);
  });

  await suite.test('takes capitals, and keeps the focus', async (t) => {
    const page = await openReplay(t, `#frame=${race.frames}`);
    assert.equal(await focused(page), 'timeline');
    for (const [key, id] of [['T', 'overview'], ['L', 'leader'], ['F', 'forces']]) {
      await page.keyboard.press(key);
      await page.waitForSelector(`#${id}[aria-pressed=true]`);
    }
    const line = await page.locator('#log .line').nth(2).elementHandle();
    const when = Number(await line.$eval('.when', ({ textContent }) => textContent));
    await line.press('Enter');
    await showsFrame(page, when + 1);
    assert(await line.evaluate((element) => element === document.activeElement));
    await page.keyboard.press('Home');
    await showsFrame(page, 0);
    assert.equal(await focused(page), 'timeline');

    await page.press('#speed', 'ArrowUp');
    assert.deepEqual([await focused(page), await page.inputValue('#speed')], ['speed', '0.5']);
    // After a click, the space bar plays and does not press that button again.
    await page.click('#forces');
    await page.keyboard.press(' ');
    await page.waitForSelector('#play[aria-pressed=true]');
    assert.deepEqual([await focused(page), await page.getAttribute('#forces', 'aria-pressed')], ['forces', 'false']);
  });

  await suite.test('fits a phone either way up, and takes a tap near a mark', async (t) => {
    const page = await openReplay(t, '#frame=0', phone(360, 640));
    for (const [width, height] of [[360, 640], [667, 375]]) {
      await page.setViewportSize({ width, height });
      await page.keyboard.press('End');
      await showsFrame(page, race.frames);
      const picture = await page.locator('#stage').boundingBox();
      assert(picture.width * picture.height > 0.3 * width * height, JSON.stringify(picture));
      for (const part of ['#standings .row:has(.rank:text-is("1")) .name', '#log .what', '#badge', '#file', '#timeline',
        '.legend span:has(.mishap)', '#next', '#open']) {
        const box = await page.locator(part).first().boundingBox();
        const fits = box?.width > 25 && box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height;
        assert(fits && !overlap(box, picture), `${part} is at ${JSON.stringify(box)} in ${width} by ${height}`);
      }

      // Nothing comes before the first mark, so a finger that falls short of it can mean no other.
      await page.keyboard.press('Home');
      await page.tap('#next');
      await shows(page, 'tip', 'Frame');
      const [, frame, seat] = /Frame (\d+), seat (\d)/.exec(await page.innerText('#tip'));
      const ring = await page.locator('#ring').boundingBox();
      await page.tap('#rewind');
      await showsFrame(page, 0);
      await page.touchscreen.tap(ring.x + ring.width / 2 - 16, ring.y + ring.height / 2);
      await shows(page, 'tip', `Frame ${frame}, seat ${seat}: `);
      await showsFrame(page, Number(frame) + 1);
    }
  });

  await suite.test('says in its own words what the server did not send, and tries again', async (t) => {
    const page = await openPlainPage(t, browser);
    const faults = [
      ['site.json', (route) => route.abort(), 'did not send its list'],
      ['site.json', (route) => route.fulfill({ body: '<html>' }), 'something else in place of'],
      ['replay.pwr', (route) => route.fulfill({ status: 502 }), 'could not give the replay'],
      ['pitwall.wasm', (route) => route.abort(), 'did not send the simulation'],
      ['pitwall.wasm', (route) => route.fulfill({ body: 'junk' }), 'cannot run the simulation'],
    ];
    for (const [index, [file, answer, words]] of faults.entries()) {
      await page.route(`**/${file}`, answer);
      await (index === 0 ? page.goto(url) : page.click('#offer'));
      await shows(page, 'notice', words);
      assert.doesNotMatch(await page.innerText('#notice'), /fetch|Error|token/);
      await page.unrouteAll();
    }
    await page.click('#offer');
    await shows(page, 'badge', 'Holds');
  });

  await suite.test('sees its car through a high wall', async (t) => {
    const page = await openPage(t, browser, smallScreen);
    await page.goto(`${url}#frame=100&follow=4`);
    await showsFrame(page, 100);
    const { width, height } = await page.locator('#stage').boundingBox();
    await page.mouse.move(width / 2, height / 2);
    await page.mouse.down();
    // A quarter of the way round, and then so far back that the camera is outside either wall.
    await page.mouse.move(width / 2 + height / 4, height / 2);
    await page.mouse.up();
    await page.mouse.wheel(0, 1000);
    const { purple } = await countPixels(page);
    assert(purple > 60, `${purple} pixels of the car`);
    assertWellBehaved(page, new URL(url).host);
  });

  await suite.test("refuses a player's ticket and leaves the seat alone", async (t) => {
    const match = await server.create({ seats: 2 });
    const { client } = await enter(t, `ws://${server.web}/play`, { ticket: match.tickets[0] });
    await until(() => client.status().phase === 'lobby');
    for (const ticket of [match.tickets[0], client.rejoinTicket()]) {
      const page = await openPlainPage(t, browser);
      await page.goto(`http://${server.web}/#watch=${ticket}`);
      await page.waitForFunction(() => /Cannot show|Waiting for/.test(document.getElementById('notice').textContent));
      assert.match(await page.textContent('#notice'), /use the match's spectator ticket/);
    }
    assert.deepEqual([client.status().done, (await server.show(match)).connected], [false, 1]);
  });

  await suite.test('keeps a live match through a reload, a link and a missed finish', async (t) => {
    const link = await startLink(t, server);
    const match = await server.create({ seats: 2, bots: 1, pace: 'fast' });
    const page = await openPlainPage(t, browser, { permissions: ['clipboard-read', 'clipboard-write'] });
    await page.goto(`http://${link.host}/`);
    await page.fill('#ticket', match.spectator_ticket);
    await page.click('#watch button');
    await shows(page, 'notice', 'Waiting for the race');
    await page.reload();
    await shows(page, 'notice', 'Waiting for the race');
    const player = await holdInMidRace(t, server, match);
    await shows(page, 'badge', 'Live');
    await page.reload();
    await shows(page, 'badge', 'Live');
    assert.equal(new URL(page.url()).hash, `#watch=&match=${match.id}`);

    await page.click('#link');
    await shows(page, 'banner', 'anyone who has it can watch');
    const friend = await openPlainPage(t, browser);
    await friend.goto((await page.evaluate(() => navigator.clipboard.readText())).replace(link.host, server.web));
    await shows(friend, 'badge', 'Live');
    assert.equal(await friend.innerText('#match'), match.id);

    link.down = true;
    link.cut();
    await shows(page, 'badge', 'Reconnecting');
    player.goOn();
    const { results } = await player.ended;
    link.down = false;
    await shows(page, 'banner', 'missed the finish');
    await page.keyboard.press('End');
    for (const { timeS } of results) await shows(page, 'standings', timeS.toFixed(3));
    await page.reload();
    await shows(page, 'notice', 'The match is over');
    for (const { timeS } of results) await shows(page, 'results', timeS.toFixed(3));

    const file = await replayOf(server, match);
    const answer = await (await server.call('GET', '/v1/key')).text();
    await drop(page, file);
    await shows(page, 'badge', 'Untrusted');
    await page.click('#badge');
    await page.fill('#keys', JSON.parse(answer).key_id);
    await page.click('#check');
    await shows(page, 'key-fault', "That is a key's id");
    for (const text of [answer, JSON.stringify(JSON.parse(answer), null, 2)]) {
      if (await page.isHidden('#verdict')) await page.click('#badge');
      await page.fill('#keys', text);
      await page.click('#check');
      assert(await page.isHidden('#verdict'));
      await shows(page, 'badge', 'Holds, signer checked');
      assert.equal(await focused(page), 'badge');
    }
  });

  await suite.test('says why a race stands still, and marks the pause in its replay', async (t) => {
    const settings = {
      ...patient, PITWALL_REPLAYS: scratch(t), PITWALL_RESUME_WAIT_S: '60', PITWALL_RESUME_COUNTDOWN_S: '0',
    };
    const first = await Server.start(t, settings);
    const address = { web: first.web };
    const [link, playersLink] = [await startLink(t, address), await startLink(t, address)];
    const match = await first.create({ track: 'oval', seats: 1, laps: 99 });
    const page = await openPlainPage(t, browser);
    await page.goto(`http://${link.host}/#watch=${match.spectator_ticket}`);
    const player = await enter(t, playersLink.url, { ticket: match.tickets[0], predict: false });
    await page.waitForFunction(() => Number(document.getElementById('frame').textContent) > 0);
    link.down = true;
    link.deafen();
    await shows(page, 'banner', 'Reconnecting');

    // The next server holds the race until its player is back.
    playersLink.down = true;
    first.child.kill('SIGUSR1');
    await first.ended;
    const second = await Server.start(t, settings);
    address.web = second.web;
    link.cut();
    link.down = false;
    await shows(page, 'badge', 'Paused');
    await shows(page, 'banner', 'paused the race');
    playersLink.down = false;
    await shows(page, 'badge', 'Live');
    const resumedAt = player.client.status().frame;
    await until(async () => (await second.show(match)).frame > resumedAt + 10);
    await second.call('DELETE', `/v1/matches/${match.id}`);
    await shows(page, 'banner', 'The match was aborted');

    const body = await replayOf(second, match);
    const [pause] = (await Replay.open(body)).pauses();
    await page.route(`**/lobby/matches/${match.id}/replay`, (route) => route.fulfill({ body }));
    await page.goto(`http://${link.host}/#replay=${match.id}&frame=${pause.frame}`);
    await shows(page, 'badge', 'Holds');
    await shows(page, 'pause-key', 'pause');
    await showsFrame(page, pause.frame);
    await page.keyboard.press('n');
    await shows(page, 'tip', 'the server was suspended');
  });

  await suite.test("the dispute's page fits a phone, and sums up the respawns of each round", async (t) => {
    const own = scratch(t);
    const car = { name: 'W'.repeat(32), choices: {} };
    const route = [{ position: [0, 0, 0], width: 0.5 }, { position: [0, 0, -2] }, { position: [0, 0, -4] }];
    const zones = [{ name: 'pit', stretch: { from: 2, to: 2.2 }, out: true }];
    const { path, results } = await recordRace(own, '--rounds', '2', '--drivers', 'random',
      '--track', saveJson(own, 'pit.track.json', { name: 'W'.repeat(32), closed: false, route, zones }),
      '--rules', saveJson(own, 'short.rules.json', { base: 'open', respawn: { limit: 1 } }),
      '--cars', saveJson(own, 'wide.car.json', car));
    await run(own, pitwall, 'dispute', path, '--seat', '0', '--what-if', 'add:brake@200', '--html', 'page.html');
    const page = await openPage(t, browser, phone(320, 568));
    await page.setContent(readFileSync(join(own, 'page.html'), 'utf8'));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    assert.equal(results[0].respawns, 2);
    assert.match(await page.innerText('body'), /2 respawns, with \d+ s of penalties: 1 in round 1, 1 in round 2/);
  });
});

test('the camera goes round a loop without a swing, and stays above its car', async (t) => {
  const folder = scratch(t);
  const pieces = [{ type: 'straight', count: 5 }, { type: 'loop', radius: 0.85 }, { type: 'straight', count: 3 }];
  const zones = [{ name: 'booster', stretch: { from: 1, to: 8.4, right: 5.2 }, push: 25, top_speed: 6 }];
  const replay = await verified(await recordRace(folder, '--rules', 'classic', '--cars', 'kit,kit,kit',
    '--track', saveJson(folder, 'loop.track.json', { name: 'loop', closed: false, pieces, zones })));
  const { outputFiles: [{ text }] } = await createRequire(inTree('client/web/'))('esbuild').build({
    stdin: {
      contents: "export * from './camera.js'; export * from './route.js'; export { Quaternion, Vector3 } from 'three';",
      resolveDir: inTree('client/web/common/scene'),
    },
    bundle: true, format: 'esm', write: false,
  });
  writeFileSync(join(folder, 'camera.mjs'), text);
  const { CameraRig, Quaternion, Route, Vector3 } = await import(join(folder, 'camera.mjs'));

  const route = new Route(replay.race);
  const cars = Array.from({ length: replay.status().frames - 180 }, (_, frame) =>
    (replay.seek(180 + frame), replay.race.cars()[2])).filter(({ onCourse }) => onCourse);
  assert(cars.some(({ position }) => position[1] > 1.6), 'the car is to reach the top');
  for (const view of ['chase', 'front']) {
    const rig = new CameraRig(null, route, () => {});
    let before;
    for (const { position, rotation, velocity } of cars) {
      const nose = new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...rotation));
      rig.aim(view, { position: new Vector3(...position), nose }, 1);
      const turn = before?.angleTo(rig.camera.quaternion) ?? 0;
      const loopTurn = Math.hypot(...velocity) / 60 / 0.85;
      assert(turn < 1.5 * loopTurn + 0.01, `it turned ${turn} rad in a frame, and the loop ${loopTurn}`);
      before = rig.camera.quaternion.clone();
      const roof = new Vector3(0, 1, 0).applyQuaternion(new Quaternion(...rotation));
      const height = rig.camera.position.clone().sub(new Vector3(...position)).dot(roof);
      assert(height > 0.15, `the ${view} camera is ${height} m above its car at ${position}`);
    }
  }
});
