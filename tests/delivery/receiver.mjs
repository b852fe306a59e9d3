// What stands where a studio's backend or its store would, and the servers that deliver to it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Server, until } from '../fleet/harness.mjs';

/** @typedef {{ url: string, headers: Record<string, string>, body: Buffer, at: number, status: number }} Received */

export const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

const scratchRoot = mkdtempSync(join(tmpdir(), 'pitwall-'));
// After the tests, since their servers write there until they end.
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));
export const newFolder = () => mkdtempSync(join(scratchRoot, 'folder-'));

export class Receiver {
  /** @type {Received[]} */
  requests = [];
  status = 200;
  headers = {};
  secret = newSecret();
  token = randomBytes(8).toString('hex');

  /** `pem` holds a key and a certificate, for HTTPS. */
  static async start(owner, { status = 200, host = '127.0.0.1', pem } = {}) {
    const receiver = Object.assign(new Receiver(), { status });
    const server = pem ? https.createServer({ key: pem, cert: pem }) : http.createServer();
    server.on('request', async (request, response) => {
      const body = await buffer(request).catch(() => null);
      if (!body) return;
      const { url, headers, socket } = request;
      receiver.requests.push({ url, headers, body, at: Date.now(), status: receiver.status, sni: socket.servername });
      response.writeHead(receiver.status, receiver.headers).end();
    });
    await once(server.listen(0, host), 'listening');
    owner.after(() => server.close().closeAllConnections());
    const { port } = server.address();
    return Object.assign(receiver, { port, url: `http://${host}:${port}` });
  }

  /** The settings that send a server's webhooks here. */
  get webhooks() {
    return { PITWALL_WEBHOOK_URL: `${this.url}/hook`, PITWALL_WEBHOOK_SECRET: this.secret };
  }

  /** The settings that send its replays here. */
  get uploads() {
    return { PITWALL_UPLOAD_URL: `${this.url}/replays`, PITWALL_UPLOAD_TOKEN: this.token };
  }

  /** Its webhooks and uploads. */
  about(match) {
    return this.requests.filter(({ url, headers }) => `${url} ${headers['webhook-id']}`.includes(match.id));
  }

  /** Waits until it has accepted that many for the match, and gives them. */
  async accepted(match, count = 1) {
    const taken = () => this.about(match).filter(({ status }) => status === 200);
    await until(() => taken().length >= count);
    return taken();
  }
}

export function serve(owner, ...settings) {
  const quick = { PITWALL_DELIVERY_RETRY_S: '0.02', PITWALL_DELIVERY_WAIT_S: '0', PITWALL_PACED_FIRST: 'false' };
  return Server.start(owner, Object.assign(quick, ...settings));
}

/** Runs a short match to its end. */
export async function play(server) {
  const match = await server.create({ seats: 1, bots: 1, pace: 'fast' });
  await until(async () => (await server.show(match)).state === 'finished');
  return match;
}

export async function stop(server, signal = 'SIGTERM') {
  server.child.kill(signal);
  await server.ended;
}
