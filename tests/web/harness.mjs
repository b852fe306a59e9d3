// What the web tests need beside real servers: a browser, the built package and replays.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createRequire } from 'node:module';
import { connect as dial, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

import { inTree, listen, pitwall, until } from '../fleet/harness.mjs';

export { patient } from '../fleet/harness.mjs';
export const buildFolder = dirname(pitwall);
export const webFolder = process.env.PITWALL_WEB_DIR ?? inTree('build/web');
export const packageUrl = pathToFileURL(join(webFolder, 'package/index.js'));
const requireTool = createRequire(inTree('client/web/'));
// The package is not installed here, so it cannot find its own dependency.
globalThis.WebSocket ??= requireTool('ws');

/** Gives stdout. A failure's message holds all that the program printed. */
export async function run(folder, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd: folder })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export function scratch(owner) {
  const folder = mkdtempSync(join(tmpdir(), 'pitwall-'));
  owner.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Races offline, and gives the command's JSON with the replay's `path` and `bytes`. */
export async function recordRace(folder, ...args) {
  const path = join(folder, 'race.pwr');
  const report = JSON.parse(await run(folder, pitwall, 'race', '--json', '--record', path, ...args));
  return { ...report, path, bytes: readFileSync(path) };
}

/** The baked bytes of a built-in name or a file. */
export async function bake(folder, content, name = 'content.baked') {
  const path = join(folder, name);
  await run(folder, pitwall, 'bake', content, path);
  return readFileSync(path);
}

/** Connects with the package, until the test ends. */
export async function enter(t, url, options) {
  const connection = await (await import(packageUrl)).connect(url, options);
  t.after(() => connection.close());
  return connection;
}

/** Waits until the server has sealed it. */
export function replayOf(server, match) {
  return until(async () => {
    const response = await server.call('GET', `/v1/matches/${match.id}/replay`);
    return response.ok && Buffer.from(await response.arrayBuffer());
  });
}

/** A proxy before one of the server's ports. While `down`, it closes each new connection. */
export async function startLink(t, server, address) {
  const link = { down: false, refused: 0, pairs: [], bytesDown: 0 };
  const port = await listen(t, createServer((near) => {
    link.refused += Number(link.down);
    if (link.down) return near.destroy();
    const far = dial(Number((address ?? server.web).split(':')[1]), '127.0.0.1');
    for (const [from, to] of [[near, far], [far, near]]) {
      from.setNoDelay().on('error', () => {}).on('close', () => to.destroy()).pipe(to);
    }
    far.on('data', (bytes) => (link.bytesDown += bytes.length));
    link.pairs.push({ near, far });
  }));
  return Object.assign(link, {
    host: `127.0.0.1:${port}`,
    url: `ws://127.0.0.1:${port}/play`,
    cut: () => link.pairs.forEach(({ near }) => near.destroy()),
    /** The server's bytes vanish, and nobody is told. */
    deafen: () => link.pairs.forEach(({ near, far }) => far.unpipe(near).resume()),
  });
}

/** Chromium, kept off the network, with WebGL in software. */
export async function launchBrowser(owner) {
  const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  if (!executablePath) throw new Error('chromium is not on PATH');
  const browser = await requireTool('playwright-core').chromium.launch({
    executablePath,
    args: ['--enable-unsafe-swiftshader', '--disable-quic', '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  owner.after(() => browser.close());
  return browser;
}

/** A page that notes each error, and each address that it asks for. */
export async function openPage(owner, browser, options) {
  const page = await browser.newPage(options);
  owner.after(() => page.close());
  page.setDefaultTimeout(120_000);
  const seen = { errors: [], requests: [] };
  page.on('pageerror', (error) => seen.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && seen.errors.push(message.text()));
  page.on('request', (request) => seen.requests.push(request.url()));
  page.on('websocket', (socket) => seen.requests.push(socket.url()));
  return Object.assign(page, { seen });
}

/** An empty page that can fetch the package's files, and those in the folder. */
export async function openPackagePage(owner, folder) {
  const port = await listen(owner, createHttpServer(({ url }, response) => {
    const path = [folder, join(webFolder, 'package')].map((each) => join(each, basename(url))).find(existsSync);
    if (url === '/' || !path) return response.end('<!doctype html>');
    response.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'application/octet-stream');
    response.end(readFileSync(path));
  }));
  const page = await openPage(owner, await launchBrowser(owner));
  await page.goto(`http://127.0.0.1:${port}/`);
  return page;
}

/** Gives a function that runs work in the page, and also gives the CPU time that its thread took. */
export async function cpuTimer(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const cpuMs = async () =>
    1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
  return async (work, argument) => {
    const before = await cpuMs();
    return [await page.evaluate(work, argument), await cpuMs() - before];
  };
}
