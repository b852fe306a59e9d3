// What a Pitwall server and a matchmaker see of Agones: the SDK's REST API, allocation, and the
// node's mapped ports. The GameServer is the one that deploy/kubernetes/agones/fleet.yaml describes.
import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { checkExchange } from './agones_definitions.mjs';
import { listen, readTree } from './harness.mjs';

const fleet = readTree('deploy/kubernetes/agones/fleet.yaml');
const refusal = (status, message) => ({ status, body: { code: 2, message, details: [] } });

function jsonServer(answer) {
  return createServer(async (request, response) => {
    const sent = await text(request);
    const { status, body } = await answer(request.method, request.url, sent ? JSON.parse(sent) : undefined);
    response.writeHead(status, { 'Content-Type': 'application/json' });
    response.end(JSON.stringify(body));
  });
}

export class GameServer {
  state = 'Scheduled';
  labels = { 'agones.dev/fleet': 'pitwall' };
  ports = [];
  counters = {};
  /** Each request so far, as `POST /ready`. */
  calls = [];

  constructor() {
    const [, name, capacity] = fleet.match(/(\w+): \{count: 0, capacity: (\d+)\}/);
    this.counters[name] = { count: 0, capacity: Number(capacity) };
  }

  get freeSlots() {
    return this.counters.matches.capacity - this.counters.matches.count;
  }

  /** Gives the sidecar's port. */
  serve(owner, port) {
    const sidecar = jsonServer((method, path, sent) => {
      this.calls.push(`${method} ${path}`);
      const answer = this.#answer(method, path, sent);
      if (answer.status === 200) checkExchange(method, path, sent, answer.body);
      return answer;
    });
    return listen(owner, sidecar, port);
  }

  #answer(method, path, sent) {
    const counter = path.match(/^\/v1beta1\/counters\/(.+)/)?.[1];
    if (counter) return this.#counter(counter, method === 'PATCH' ? sent : null);
    if (method === 'GET' && path === '/gameserver') {
      const status = { state: this.state, address: '127.0.0.1', ports: this.ports };
      return { status: 200, body: { object_meta: { name: 'pitwall-1', labels: this.labels }, status } };
    }
    if (method === 'PUT' && path === '/metadata/label') {
      this.labels[`agones.dev/sdk-${sent.key}`] = sent.value;
      return { status: 200, body: {} };
    }
    const next = { '/health': this.state, '/ready': 'Ready', '/allocate': 'Allocated', '/shutdown': 'Shutdown' };
    assert(method === 'POST' && path in next, `the SDK has no ${method} ${path}`);
    assert.deepEqual(sent, {});
    if (this.state !== 'Shutdown') this.state = next[path];
    return { status: 200, body: {} };
  }

  #counter(name, change) {
    if (!this.counters[name]) return refusal(500, `counter not found: ${name}`);
    let { count, capacity } = this.counters[name];
    if (change) {
      assert(Number(change.countDiff) || change.count || change.capacity, 'an empty update');
      capacity = Number(change.capacity ?? capacity);
      count = Number(change.count ?? count) + Number(change.countDiff ?? 0);
      const setsCount = change.count || change.countDiff;
      if (count < 0 || (setsCount && count > capacity)) return refusal(500, 'out of range');
      count = Math.min(count, capacity);
      this.counters[name] = { count, capacity };
    }
    return { status: 200, body: { name, count: String(count), capacity: String(capacity) } };
  }

  /** Opens the node's ports that lead to `server`, for just the protocols that the Fleet names. */
  async mapPorts(owner, server) {
    const bound = { 7777: server.listen, 7780: server.web, 9777: server.admin };
    for (const [line, name, container] of fleet.matchAll(/\{name: (\w+), containerPort: (\d+).*/g)) {
      const target = Number(bound[container].split(':')[1]);
      const protocol = line.match(/protocol: (\w+)/)?.[1] ?? 'UDP';
      const port = line.includes('portPolicy: None') ? target : await forward(owner, target, protocol);
      const names = protocol === 'TCPUDP' ? [`${name}-tcp`, `${name}-udp`] : [name];
      this.ports.push(...names.map((each) => ({ name: each, port })));
    }
  }

  matches({ gameServerState = 'Ready', matchLabels = {}, matchExpressions = [], counters = {} }) {
    const free = (name) => this.counters[name].capacity - this.counters[name].count;
    assert(matchExpressions.every(({ operator }) => operator === 'DoesNotExist'));
    return (
      this.state === gameServerState &&
      Object.entries(matchLabels).every(([key, value]) => this.labels[key] === value) &&
      matchExpressions.every(({ key }) => !(key in this.labels)) &&
      Object.entries(counters).every(([name, { minAvailable }]) => free(name) >= minAvailable)
    );
  }

  allocate(actions = { matches: { action: 'Increment', amount: 1 } }) {
    this.state = 'Allocated';
    for (const [name, { action, amount }] of Object.entries(actions)) {
      const counter = this.counters[name];
      const count = counter.count + (action === 'Increment' ? amount : -amount);
      counter.count = Math.max(0, Math.min(count, counter.capacity));
    }
    const addresses = [{ type: 'PodIP', address: '127.0.0.1' }];
    return { state: 'Allocated', address: '127.0.0.1', addresses, ports: this.ports };
  }
}

async function forward(owner, target, protocol) {
  const tcp = createTcpServer((player) => {
    if (!protocol.includes('TCP')) return player.destroy();
    const pod = connect(target, '127.0.0.1');
    player.on('error', () => pod.destroy()).setNoDelay();
    pod.on('error', () => player.destroy()).setNoDelay();
    player.pipe(pod).pipe(player);
  });
  const port = await listen(owner, tcp);
  if (protocol.includes('UDP')) await forwardDatagrams(owner, port, target);
  return port;
}

async function forwardDatagrams(owner, port, target) {
  const open = () => {
    const socket = createSocket('udp4');
    owner.after(() => socket.removeAllListeners('message').close());
    return socket;
  };
  const node = open();
  const flows = new Map();
  node.on('message', (bytes, player) => {
    if (!flows.has(player.port)) {
      flows.set(
        player.port,
        open().on('message', (reply) => node.send(reply, player.port, '127.0.0.1')),
      );
    }
    flows.get(player.port).send(bytes, target, '127.0.0.1');
  });
  await once(node.bind(port, '127.0.0.1'), 'listening');
}

/**
 * The Kubernetes API, as far as allocation goes. Gives its URL. As in Agones's allocator, requests
 * wait for a batch, every 500 ms, and a server that has been allocated sits out the rest of it.
 * `outages` holds the statuses with which the next requests fail.
 */
export async function serveAllocations(owner, gameServers, outages = []) {
  const pending = [];
  const batches = setInterval(() => {
    const candidates = new Set([...gameServers].sort((a, b) => a.freeSlots - b.freeSlots));
    for (const { spec, resolve } of pending.splice(0)) {
      const [found] = spec.selectors.flatMap((selector) => [...candidates].filter((each) => each.matches(selector)));
      candidates.delete(found);
      resolve({ status: 201, body: { spec, status: found?.allocate(spec.counters) ?? { state: 'UnAllocated' } } });
    }
  }, 500);
  owner.after(() => clearInterval(batches));

  const api = jsonServer((method, path, { spec }) => {
    const route = 'POST /apis/allocation.agones.dev/v1/namespaces/default/gameserverallocations';
    assert.equal(`${method} ${path}`, route);
    if (outages.length > 0) return refusal(outages.shift(), 'could not update the selected GameServer');
    return new Promise((resolve) => pending.push({ spec, resolve }));
  });
  return `http://127.0.0.1:${await listen(owner, api)}`;
}
