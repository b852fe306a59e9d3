// A matchmaker for the Agones fleet in deploy/. It needs Node 18 and nothing else.
//   POST /matches     takes a match order, and answers with where to connect and the tickets
//   GET /matches/ID   gives the result, once the server has sent it
//   POST /webhook     is the servers' webhook_url
// It trusts whoever calls /matches, and keeps results in memory.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const { PITWALL_ADMIN_TOKEN, PITWALL_WEBHOOK_SECRET } = process.env;
const { KUBERNETES_URL, NAMESPACE = 'default', HOST = '127.0.0.1', PORT = '8080' } = process.env;
if (!PITWALL_ADMIN_TOKEN || !PITWALL_WEBHOOK_SECRET) {
  console.error('Set PITWALL_ADMIN_TOKEN and PITWALL_WEBHOOK_SECRET to those of the fleet.');
  process.exit(2);
}
const results = new Map();

async function post(url, token, body) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) },
    body,
    signal: AbortSignal.timeout(10_000),
  });
  return { status: response.status, body: await response.json() };
}

/** Takes one match slot, on a server that is already in use if one has room. */
async function allocate() {
  const selector = (gameServerState) => ({
    gameServerState,
    matchLabels: { 'agones.dev/fleet': 'pitwall' },
    matchExpressions: [{ key: 'pitwall-retiring', operator: 'DoesNotExist' }],
    counters: { matches: { minAvailable: 1 } },
  });
  const allocation = {
    apiVersion: 'allocation.agones.dev/v1',
    kind: 'GameServerAllocation',
    spec: {
      selectors: [selector('Allocated'), selector('Ready')],
      priorities: [{ type: 'Counter', key: 'matches', order: 'Ascending' }],
      counters: { matches: { action: 'Increment', amount: 1 } },
    },
  };
  // In a pod, or else through `kubectl proxy` at KUBERNETES_URL.
  const token = !KUBERNETES_URL && (await readFile('/var/run/secrets/kubernetes.io/serviceaccount/token'));
  const api = `${KUBERNETES_URL ?? 'https://kubernetes.default.svc'}/apis/${allocation.apiVersion}`;
  const url = `${api}/namespaces/${NAMESPACE}/gameserverallocations`;
  const { status, body } = await post(url, token, JSON.stringify(allocation));
  if (status >= 400) throw new Error(`the allocation failed: ${body.message}`);
  return body.status.state === 'Allocated' ? body.status : null;
}

function endpoint(host, server, portName) {
  const { port } = server.ports.find(({ name }) => name === portName);
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Null if that server is gone, full or draining. A slot that goes unused frees itself. */
async function createOn(server, order) {
  const pod = server.addresses.find(({ type }) => type === 'PodIP').address;
  const url = `http://${endpoint(pod, server, 'admin')}/v1/matches`;
  const answer = await post(url, PITWALL_ADMIN_TOKEN, order).catch(() => null);
  if (!answer || answer.status === 409 || answer.status === 429) return null;
  if (answer.status !== 201) return answer;
  // Players need the node's address and the ports that Agones mapped, which the pod does not know.
  const { id, tickets } = answer.body;
  const listen = endpoint(server.address, server, 'game-tcp');
  const web = `ws://${endpoint(server.address, server, 'web')}/play`;
  return { status: 201, body: { id, tickets, listen, web } };
}

async function createMatch(order) {
  for (let attempt = 0; attempt < 5; attempt++) {
    if (attempt > 0) await sleep(100 * 2 ** attempt);
    const server = await allocate();
    const answer = server && (await createOn(server, order));
    if (answer) return answer;
  }
  return { status: 503, body: { error: 'no server has room' } };
}

/** As Standard Webhooks has it. */
function isSigned(headers, body) {
  const { 'webhook-id': id, 'webhook-timestamp': time, 'webhook-signature': given = '' } = headers;
  if (!(Math.abs(Date.now() / 1000 - Number(time)) < 300)) return false;
  const offered = given.split(' ').map((signature) => Buffer.from(signature.slice('v1,'.length), 'base64'));
  return PITWALL_WEBHOOK_SECRET.split(' ').some((secret) => {
    const key = Buffer.from(secret.slice('whsec_'.length), 'base64');
    const wanted = createHmac('sha256', key).update(`${id}.${time}.${body}`).digest();
    return offered.some((bytes) => bytes.length === wanted.length && timingSafeEqual(bytes, wanted));
  });
}

async function route(request) {
  const body = await text(request);
  const line = `${request.method} ${request.url}`;
  if (line === 'POST /matches') return createMatch(body);
  if (line === 'POST /webhook') {
    if (!isSigned(request.headers, body)) return { status: 401, body: { error: 'bad signature' } };
    // An event may come twice. Keeping it by its match makes that harmless.
    const { data } = JSON.parse(body);
    results.set(data.id, data);
    return { status: 200, body: {} };
  }
  const result = line.startsWith('GET /matches/') && results.get(line.split('/').pop());
  return result ? { status: 200, body: result } : { status: 404, body: { error: 'no such result' } };
}

const service = createServer(async (request, response) => {
  const answer = await route(request).catch((error) => ({ status: 502, body: { error: error.message } }));
  response.writeHead(answer.status, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify(answer.body));
});
service.listen(Number(PORT), HOST, () => console.log(JSON.stringify({ port: service.address().port })));
