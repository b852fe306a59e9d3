// Plays the main path in Firefox, by WebDriver BiDi: a race against bots, its replay, the garage and practice.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

import { inTree, listen, owning, pitwall, Run, until } from '../fleet/harness.mjs';
import { packageUrl, scratch } from './harness.mjs';

/** Gives a function that sends a command. All that is not for loopback goes to a proxy that refuses it. */
async function launchFirefox(owner, onError) {
  const proxyPort = await listen(owner, createServer((_, response) => response.writeHead(403).end()));
  const profile = scratch(owner);
  const settings = {
    'network.dns.disabled': true, 'network.trr.mode': 5, 'network.proxy.type': 1,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false, 'network.proxy.http': '127.0.0.1', 'network.proxy.http_port': proxyPort,
    'network.proxy.ssl': '127.0.0.1', 'network.proxy.ssl_port': proxyPort, 'webgl.force-enabled': true,
    // Mesa draws in software here.
    'webgl.msaa-samples': 0, 'layout.frame_rate': 4, 'ui.prefersReducedMotion': 1,
  };
  writeFileSync(join(profile, 'user.js'),
    Object.entries(settings).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(''));
  // It needs a display, since headless it has no WebGL.
  const { DISPLAY, XAUTHORITY } = process.env;
  const firefox = new Run(owner, 'firefox-esr', ['--no-remote', '--profile', profile, '--remote-debugging-port', '0'],
    { HOME: profile, DISPLAY, XAUTHORITY });
  const [, url] = await until(() => /BiDi listening on (\S+)/.exec(firefox.err));
  const socket = new WebSocket(`${url}/session`);
  owner.after(() => socket.close());
  await once(socket, 'open');
  const answers = new Map();
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.params?.level === 'error') onError(message.params.text);
    answers.set(message.id, message);
  };
  let lastId = 0;
  return async (method, params = {}) => {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    const { result, message } = await until(() => answers.get(id));
    assert(result, `${method}: ${message}`);
    return result;
  };
}

await owning(async (owner) => {
  const game = ['play', '--json', '--web', '127.0.0.1:0', '--content', inTree('tests/protocol/content')];
  const { url } = await new Run(owner, pitwall, game).firstLine();
  const errors = [];
  const send = await launchFirefox(owner, (error) => errors.push(error));
  const { capabilities } = await send('session.new', { capabilities: {} });
  await send('session.subscribe', { events: ['log.entryAdded'] });
  // Mesa's software renderer takes minutes over one picture of the ground with this filter.
  await send('script.addPreloadScript', { functionDeclaration: `() => {
    const { getExtension } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getExtension = function (name) {
      return name.endsWith('anisotropic') ? null : getExtension.call(this, name);
    };
  }` });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  await send('browsingContext.setViewport', { context, viewport: { width: 640, height: 400 } });

  const evaluate = async (expression) =>
    (await send('script.evaluate', { expression, target: { context }, awaitPromise: true })).result;
  const find = (selector) => until(async () => (await evaluate(
    `[...document.querySelectorAll('${selector}')].find((each) => each.checkVisibility() && !each.closest('[inert]'))`)
  )?.sharedId);
  const textOf = async (id) => (await evaluate(`document.getElementById('${id}').textContent`)).value;
  const act = (type, actions) => send('input.performActions', { context, actions: [{ type, id: type, actions }] });
  const click = async (selector) => {
    const origin = { type: 'element', element: { sharedId: await find(selector) } };
    await act('pointer', [{ type: 'pointerMove', x: 0, y: 0, origin },
      { type: 'pointerDown', button: 0 }, { type: 'pointerUp', button: 0 }]);
  };
  const open = (address) => send('browsingContext.navigate', { context, url: address, wait: 'complete' });

  await open(url);
  await click('[name=track][value=sprint]');
  await click('#race-bots');
  await find('#boost');
  await act('key', [{ type: 'keyDown', value: ' ' }, { type: 'keyUp', value: ' ' }]);
  await find('#picture canvas');
  await find('#again');
  console.log(`Firefox ${capabilities.browserVersion}`);
  console.log(`against bots: ${await textOf('results-title')}`);
  const replay = (await evaluate('document.getElementById("open-replay").href')).value;
  const [, id] = /replay=(\w+)/.exec(replay);
  const file = await (await fetch(new URL(`lobby/matches/${id}/replay`, url))).arrayBuffer();
  const { Replay } = await import(packageUrl);
  const presses = (await Replay.open(new Uint8Array(file))).inputs().filter(({ seat }) => seat === 0);
  assert.deepEqual(presses.map(({ skill }) => skill), ['boost']);

  await click('#results-back');
  await click('#open-garage');
  await find('#turntable canvas');
  await find('#verdict.legal');
  await click('#test-car:enabled');
  await find('#save-replay');
  console.log(`in practice: ${await textOf('results-title')}`);
  await open(replay);
  await find('#badge[data-tone=good]');
  console.log(`the replay: ${await textOf('badge')}`);
  assert.deepEqual(errors, []);
  await send('browser.close');
});
