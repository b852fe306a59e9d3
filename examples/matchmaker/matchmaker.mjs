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

/** For a burst to be served, or a new pod to start. */
const patienceMs = 60_000;
/** Until then, finding no server more likely means that other orders came first. */
const attemptsBeforeStandby = 2;

/** Null for a failure that another try may cure: no whole answer, a conflict, a 429 or a 5xx. */
async function post(url, token, body) {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) },
      body,
      signal: AbortSignal.timeout(10_000),
    });
    const { status } = response;
    const answer = await response.text();
    if (status !== 409 && status !== 429 && status < 500) return { status, body: JSON.parse(answer) };
    console.error(`${url}: ${status} ${answer.trim()}`);
  } catch (error) {
    console.error(`${url}: ${error.cause?.message ?? error.message}`);
  }
  return null;
}

/**
 * Takes one match slot, on a server that is already in use if one has room. A retiring server
 * offers none, but stands by for an order that no other can take, as while its replacement starts.
 */
async function allocate(orStandby) {
  const fleet = { 'agones.dev/fleet': 'pitwall' };
  const selector = (gameServerState) => ({
    gameServerState,
    matchLabels: fleet,
    matchExpressions: [{ key: 'pitwall-retiring', operator: 'DoesNotExist' }],
    counters: { matches: { minAvailable: 1 } },
  });
  const standby = { gameServerState: 'Allocated', matchLabels: { ...fleet, 'agones.dev/sdk-pitwall-standby': 'true' } };
  const allocation = {
    apiVersion: 'allocation.agones.dev/v1',
    kind: 'GameServerAllocation',
    spec: {
      selectors: [selector('Allocated'), selector('Ready'), ...(orStandby ? [standby] : [])],
      priorities: [{ type: 'Counter', key: 'matches', order: 'Ascending' }],
      counters: { matches: { action: 'Increment', amount: 1 } },
    },
  };
  // In a pod, or else through `kubectl proxy` at KUBERNETES_URL.
  const token = !KUBERNETES_URL && (await readFile('/var/run/secrets/kubernetes.io/serviceaccount/token'));
  const api = `${KUBERNETES_URL ?? 'https://kubernetes.default.svc'}/apis/${allocation.apiVersion}`;
  const url = `${api}/namespaces/${NAMESPACE}/gameserverallocations`;
  const answer = await post(url, token, JSON.stringify(allocation));
  if (answer?.status >= 400) throw new Error(`the allocation failed: ${answer.body.message}`);
  return answer?.body.status.state === 'Allocated' ? answer.body.status : null;
}

function endpoint(host, server, portName) {
  const { port } = server.ports.find(({ name }) => name === portName);
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Null if that server is gone, full or draining. A slot that goes unused frees itself. */
async function createOn(server, order) {
  const pod = server.addresses.find(({ type }) => type === 'PodIP').address;
  const url = `http://${endpoint(pod, server, 'admin')}/v1/matches`;
  const answer = await post(url, PITWALL_ADMIN_TOKEN, order);
  if (answer?.status !== 201) return answer;
  // Players need the node's address and the ports that Agones mapped, which the pod does not know.
  const { id, tickets } = answer.body;
  const listen = endpoint(server.address, server, 'game-tcp');
  const web = `ws://${endpoint(server.address, server, 'web')}/play`;
  return { status: 201, body: { id, tickets, listen, web } };
}

/** Agones allocates in batches, every 500 ms, and gives each server one order of a batch. */
async function createMatch(order, caller) {
  const deadline = Date.now() + patienceMs;
  for (let attempt = 0; Date.now() < deadline && !caller.destroyed; attempt++) {
    if (attempt > 0) await sleep(Math.random() * Math.min(100 * 2 ** attempt, 1000));
    const server = await allocate(attempt >= attemptsBeforeStandby);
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
  const { socket } = request;
  const body = await text(request);
  const line = `${request.method} ${request.url}`;
  if (line === 'POST /matches') return createMatch(body, socket);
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
