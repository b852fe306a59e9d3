import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { inTree, pitwall, Run, Server, until } from '../fleet/harness.mjs';
import { Host } from '../resume/hosts.mjs';
import { launchBrowser, openPage, packageUrl, patient, run, scratch, startLink } from './harness.mjs';
import { assertWellBehaved, findPixels, openPlainPage, shows } from './viewer_harness.mjs';

const { Replay } = await import(packageUrl);
const phone = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
const onScreen = (page, name) => page.waitForSelector(`body[data-screen=${name}]`, { state: 'attached' });
const pick = (page, group, value) => page.locator(`input[name="${group}"][value="${value}"]`).check();
const numberIn = async (page, id) => parseFloat(await page.textContent(`#${id}`));

async function saveDownload(page, id, folder) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.click(`#${id}`)]);
  const path = `${folder}/${download.suggestedFilename()}`;
  await download.saveAs(path);
  return path;
}

async function assertAllOnScreen(page, selector) {
  const { width, height } = page.viewportSize();
  const boxes = await page.$$eval(selector, (all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  boxes.forEach((a, index) => {
    assert(a.left >= 0 && a.top >= 0 && a.right <= width && a.bottom <= height, JSON.stringify(a));
    const overlaps = (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    assert.equal(boxes.slice(0, index).find(overlaps), undefined);
  });
}

// Two at once, since much of the time goes on waiting for a race's clock.
test('the play page', { concurrency: 2 }, async (t) => {
  const browser = await launchBrowser(t);
  const server = await Server.start(t, { ...patient, PITWALL_MAX_SIMULATION_LAG_S: '60' });
  const address = `http://${server.web}/play`;
  const checks = [];
  const check = (name, body) => checks.push(t.test(name, body));

  check('takes a newcomer from `pitwall play` to a result, its replay and another race', async (t) => {
    const game = ['play', '--json', '--web', '127.0.0.1:0', '--content', inTree('tests/protocol/content')];
    const { url } = await new Run(t, pitwall, game).firstLine();
    const link = await startLink(t, { web: new URL(url).host });
    const page = await openPlainPage(t, browser);
    await page.goto(url.replace(new URL(url).host, link.host));
    await shows(page, 'menu', 'Pick a track and a car');
    await pick(page, 'track', 'sprint');
    await pick(page, 'car', 'speed');
    await pick(page, 'seats', '2');
    await page.click('#race-bots');
    await shows(page, 'standings', 'You');
    t.diagnostic(`${link.bytesDown} bytes came before the first race`);
    assert(link.bytesDown < 1_500_000);

    await onScreen(page, 'results');
    const [, id] = /replay=(\w+)/.exec(await page.getAttribute('#open-replay', 'href'));
    const { results, lineup } = await (await fetch(new URL(`lobby/matches/${id}`, url))).json();
    assert.deepEqual(lineup.map(({ car, bot }) => bot || car), ['speed', true]);
    const own = results.find(({ seat }) => seat === 0);
    assert.match(await page.textContent('#results-rows .own'),
      new RegExp(`^${own.rank}0You.*${own.time_s.toFixed(3)}$`));

    const viewer = await openPlainPage(t, browser);
    await viewer.goto(await page.$eval('#open-replay', ({ href }) => href));
    await viewer.waitForSelector('#badge[data-tone=good]');
    await page.click('#again');
    await onScreen(page, 'race');
    assertWellBehaved(page, link.host);
  });

  check('races a friend who follows the link, through a drop and a reload', async (t) => {
    const link = await startLink(t, server);
    const [host, friend] = [await openPlainPage(t, browser), await openPlainPage(t, browser, phone)];
    await host.goto(`http://${link.host}/play`);
    await pick(host, 'track', 'urban');
    await pick(host, 'laps', '5');
    await pick(host, 'seats', '3');
    await host.click('#race-friends');
    await shows(host, 'room-seats', 'You');
    const invitation = await host.inputValue('#link');
    await friend.goto(invitation.replace(link.host, server.web));
    await shows(friend, 'invited-to', 'urban');
    await pick(friend, 'car', 'heavy');
    await friend.tap('#join');
    await shows(host, 'room-seats', 'Friendheavy');
    await shows(friend, 'room-title', 'Waiting for the race');
    assert(await friend.isHidden('#start'));
    await host.reload();
    await host.click('#start');
    await shows(host, 'standings', '(bot)');

    // Pressed just after one picture, and read just after the next.
    const next = await host.evaluate(async () => {
      const picture = () => new Promise((resolve) => requestAnimationFrame(resolve));
      const boost = document.getElementById('boost');
      do await picture(); while (!boost.matches('.ready'));
      dispatchEvent(new KeyboardEvent('keydown', { code: 'Space' }));
      dispatchEvent(new KeyboardEvent('keyup', { code: 'Space' }));
      await picture();
      return { isLit: boost.matches('.lit'), isCoolingDown: Number(boost.style.getPropertyValue('--level')) > 0 };
    });
    assert.deepEqual(next, { isLit: true, isCoolingDown: true });

    await friend.reload();
    await shows(friend, 'standings', '1You');
    link.down = true;
    link.cut();
    await shows(host, 'hold-up', 'Reconnecting');
    link.down = false;
    await host.waitForSelector('#hold-up', { state: 'hidden' });

    await host.keyboard.press('Escape');
    await host.goto(invitation);
    await shows(host, 'alert', 'Ask for a new link');
    await server.call('DELETE', `/v1/matches/${invitation.split('=')[1]}`);
    await shows(friend, 'results-title', 'Race stopped');
    assertWellBehaved(friend, server.web);
  });

  // The page's clock moves only when it is told to, so each press lands where it is meant to.
  check('practises by touch, keys and gamepad, says why a press did nothing, and keeps a ghost', async (t) => {
    const page = await openPlainPage(t, browser, phone);
    await page.clock.install({ time: 0 });
    await page.goto(address);
    await pick(page, 'track', 'sprint');
    await page.clock.pauseAt(3_600_000);
    await page.evaluate(() => {
      window.pad = { buttons: Array.from({ length: 16 }, () => ({ pressed: false })), axes: [0, 0] };
      navigator.getGamepads = () => [window.pad];
      dispatchEvent(new Event('gamepadconnected'));
    });
    const wait = (ms) => page.clock.runFor(ms);
    const pressPad = async (button) => {
      for (const pressed of [true, false]) {
        await page.evaluate(([index, state]) => (window.pad.buttons[index].pressed = state), [button, pressed]);
        await wait(50);
      }
    };
    const devtools = await page.context().newCDPSession(page);
    const touch = async (...ids) => {
      const boxes = await Promise.all(ids.map((id) => page.locator(`#${id}`).boundingBox()));
      const touchPoints = boxes.map(({ x, y }, id) => ({ x: x + 20, y: y + 20, id }));
      const type = ids.length > 0 ? 'touchStart' : 'touchEnd';
      await devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
    };
    const tap = (id) => touch(id).then(() => touch());
    const startRace = async (start) => {
      await start();
      await until(async () => await page.getAttribute('body', 'data-screen') === 'race');
      await wait(100);
    };
    const finish = () => until(async () => {
      await wait(1000);
      return await page.locator('[data-screen=results] #results:not([inert])').count() > 0;
    });

    await startRace(() => page.dispatchEvent('#practice', 'click'));
    await assertAllOnScreen(page, '.skill, .dash, .corner');
    await page.setViewportSize({ width: 720, height: 340 });
    await assertAllOnScreen(page, '.skill, .dash, .corner');
    await tap('boost');
    await wait(50);
    assert.equal(await page.textContent('#message'), 'Boost: wait for the green light');
    await wait(3000);
    const full = await numberIn(page, 'charge');
    await touch('stabilize', 'boost');
    await wait(100);
    await touch();
    await wait(50);
    const left = await numberIn(page, 'charge');
    assert.equal(await page.locator('.skill.lit').count(), 0);
    await page.keyboard.press('Space');
    await wait(50);
    assert.equal(await page.textContent('#message'), 'Boost: not ready yet');
    assert(left < full && await numberIn(page, 'charge') === left);
    await pressPad(1);
    await finish();
    const replay = await saveDownload(page, 'save-replay', scratch(t));
    const played = await Replay.open(readFileSync(replay));
    assert.equal(played.verify().verdict, 'holds');
    assert.deepEqual(played.inputs().map(({ action, skill, effect }) => `${action} ${skill} ${effect}`).sort(), [
      'press boost acted', 'press boost not_ready', 'press boost race_not_started', 'press brake acted',
      'press stabilize acted', 'release stabilize acted']);
    assert.equal(await page.textContent('#results-title'), 'The ghost won');

    // A novice is slow off the mark, so a boost on the light beats it.
    await startRace(() => pressPad(9));
    await wait(2800);
    while (await page.textContent('#banner') !== 'Go') await wait(16);
    await page.keyboard.press('Space');
    await finish();
    assert.equal(await page.textContent('#results-title'), 'New best');
    const best = await page.textContent('#results-rows .own .time');
    await startRace(() => pressPad(9));
    await finish();
    assert.equal(await page.textContent('#results-rows li:first-child'), `11Your best${best}`);
    assertWellBehaved(page, server.web);
  });

  check('has a garage that checks, saves, loads, tests and races a car', async (t) => {
    const folder = scratch(t);
    const page = await openPlainPage(t, browser);
    await page.goto(address);
    await pick(page, 'track', 'sprint');
    await page.click('#open-garage');
    await shows(page, 'verdict', 'Legal in battle');
    await pick(page, 'course', 'circuit');
    await shows(page, 'verdict', 'classic');
    await pick(page, 'Weapon', 'blade');
    await shows(page, 'verdict-reason', 'It is too long.');
    assert.match(await page.textContent('#figures .past'), /^Length.*max 165$/);
    assert(await page.isDisabled('#race-car'));
    await pick(page, 'course', 'sprint');
    await pick(page, 'tab', 'Tires');
    await pick(page, 'Compound', 'soft');
    await page.fill('[name=Diameter]', '0.03');
    await page.fill('#car-name', '<b>Ünë</b>');
    await page.waitForSelector('#garage[aria-busy=false]');
    const path = await saveDownload(page, 'save-car', folder);
    const { name, choices } = JSON.parse(readFileSync(path, 'utf8'));
    assert.deepEqual([name, choices.tires, choices.tire_diameter], ['<b>Ünë</b>', 'soft', 0.03]);
    await run(folder, pitwall, 'check', path);

    await page.click('#new-car');
    assert(await page.isChecked('[name=Compound][value=hard]'));
    const load = (fileName, buffer) =>
      page.setInputFiles('#car-picker', { name: fileName, mimeType: 'text/plain', buffer });
    await load('typo.car.json', Buffer.from('{"choices": {"tyres": "soft"}}'));
    await shows(page, 'alert', 'typo.car.json: choices: unknown key "tyres"');
    await load('wide.car.json', Buffer.from(`\uFEFF${readFileSync(path, 'utf8')}`, 'utf16le'));
    await page.waitForSelector('[name=Compound][value=soft]:checked');
    await page.waitForSelector('#garage[aria-busy=false]');

    await page.click('#test-car');
    await shows(page, 'among', 'ahead');
    await page.keyboard.press('Escape');
    await page.click('#race-car');
    await shows(page, 'results-rows', 'You');
    const { matches } = await (await server.call('GET', '/v1/matches')).json();
    await run(folder, pitwall, 'bake', path, 'baked');
    const hash = createHash('sha256').update(readFileSync(`${folder}/baked`)).digest('hex');
    assert.equal(matches.find(({ lineup }) => lineup[0].car === name).lineup[0].car_sha256, hash);
  });

  check('draws the car in the garage, and the race', async (t) => {
    const page = await openPage(t, browser, { viewport: { width: 480, height: 270 }, reducedMotion: 'reduce' });
    await page.addInitScript(() => localStorage.setItem('pitwall.choice', '{"track": "sprint"}'));
    // Software WebGL would spend every core on pictures that nobody looks at.
    await page.addInitScript(() => {
      const request = requestAnimationFrame;
      window.requestAnimationFrame = (draw) => setTimeout(request, 500, draw);
    });
    const showsRed = (selector) => until(async () => {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      const clip = { x: x + width / 2 - 15, y: y + 0.35 * height, width: 30, height: 0.5 * height };
      return (await findPixels(page, clip, (r, g, b) => r > 150 && g < 90 && b < 90))[0].length > 80;
    });
    await page.goto(address);
    await page.click('#open-garage');
    await showsRed('#turntable');
    await page.click('#test-car');
    await onScreen(page, 'race');
    await showsRed('#picture');
  });

  check('takes a ticket where the lobby is not open, and shows the heat and a pause', async (t) => {
    const closed = await Host.open(t, { ...patient, PITWALL_OPEN_LOBBY: 'false' });
    const link = await startLink(t, closed);
    const { tickets } = await closed.server.create({
      track: 'oval', laps: 50, seats: 2, players: [{ player_id: '<i>ann' }, { player_id: '<i>bob' }],
      rules: { skills: { heat: { per_boost: 10, cooling_per_s: 0 } } },
    });
    const page = await openPlainPage(t, browser);
    await page.goto(`http://${closed.web}/play`);
    await page.fill('#ticket-field', 'guess');
    await page.keyboard.press('Enter');
    await shows(page, 'alert', 'ticket');
    await page.setInputFiles('#ticket-car', inTree('server/content/builtin/speed.car.json'));
    await page.fill('#ticket-field', ` ${tickets[1]} `);
    await page.keyboard.press('Enter');
    await shows(page, 'room-seats', '1Youspeed');
    const other = await openPlainPage(t, browser);
    await other.goto(`http://${link.host}/play#ticket=${tickets[0]}`);
    await shows(other, 'standings', '<i>bob');
    assert.equal(other.url(), `http://${link.host}/play`);
    await until(async () => {
      await page.keyboard.press('Space');
      await sleep(100);
      return await page.textContent('#message') === 'Boost: the motor is too hot';
    });
    await shows(page, 'heat', 'Too hot');
    assertWellBehaved(page, closed.web);

    // After a restart, the race waits for the player who cannot get through.
    link.down = true;
    await closed.stop('SIGUSR1');
    await closed.start();
    await shows(page, 'hold-up', 'Paused');
    link.down = false;
    await page.waitForSelector('#hold-up', { state: 'hidden' });
  });

  await Promise.all(checks);
});
