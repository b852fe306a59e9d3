// Usage: node run_wasm.mjs node|chromium|firefox PROGRAM.wasm [ARGUMENT...] < INPUT
// Runs the program in that engine, and passes on its output and its exit status.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';

import { runProgram } from './wasi_host.mjs';

const [engine, programPath, ...args] = process.argv.slice(2);
const wasm = await readFile(programPath);
const input = await buffer(process.stdin);
const browserTimeoutMs = 15 * 60 * 1000;

const page = `<!doctype html><script type="module">
  import { runProgram } from '/wasi_host.mjs';
  const get = async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer());
  const result = await runProgram(await get('/wasm'), ${JSON.stringify(args)}, await get('/input'))
    .catch((error) => ({ status: 2, output: String(error) }));
  fetch('/result', { method: 'POST', body: JSON.stringify(result) });
</script>`;

// Each gives a command line that keeps the browser off the network.
const browsers = {
  async chromium(profile) {
    const asRoot = process.getuid?.() === 0;
    return ['chromium', '--headless', '--disable-gpu', '--disable-quic', '--no-first-run',
      '--disable-background-networking', '--disable-component-update', '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server',
      '--remote-debugging-pipe', `--user-data-dir=${profile}`, ...(asRoot ? ['--no-sandbox'] : [])];
  },
  async firefox(profile, port) {
    const settings = {
      'dom.max_script_run_time': 0,
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'network.proxy.type': 1,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': port,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': port,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
    };
    const lines = Object.entries(settings).map(
      ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
    await writeFile(join(profile, 'user.js'), lines.join(''));
    return ['firefox-esr', '--headless', '--no-remote', '--profile', profile];
  },
};

async function runInBrowser() {
  const files = new Map([
    ['/', ['text/html', page]],
    ['/wasi_host.mjs', ['text/javascript', await readFile(new URL('wasi_host.mjs', import.meta.url))]],
    ['/wasm', ['application/wasm', wasm]],
    ['/input', ['application/octet-stream', input]],
  ]);
  const server = createServer(async (request, response) => {
    if (request.url === '/result') server.emit('result', await json(request));
    const [type, body] = files.get(request.url) ?? ['text/plain'];
    response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();

  const profile = await mkdtemp(join(tmpdir(), 'pitwall-browser-'));
  const [command, ...flags] = await browsers[engine](profile, port);
  // Headless Chromium lives for as long as its two debugging pipes are open.
  const browser = spawn(command, [...flags, `http://127.0.0.1:${port}/`],
    { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'], timeout: browserTimeoutMs });
  const ended = once(browser, 'exit').then(
    () => ({ status: 2, output: `${command} ended with no result\n` }),
    (error) => ({ status: 2, output: `${error.message}\n` }));
  const result = await Promise.race([once(server, 'result').then(([posted]) => posted), ended]);

  browser.kill();
  await ended;
  server.close().closeAllConnections();
  await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  return result;
}

const result = engine === 'node' ? await runProgram(wasm, args, input) : await runInBrowser();
process.stdout.write(result.output);
process.exitCode = result.status;
