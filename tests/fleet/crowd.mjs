// Run by `./dev stress crowd`, in a network namespace.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server, bot, owning, until } from './harness.mjs';

const [seconds, size] = process.argv.slice(2, 4).map(Number);
const outsideHost = process.argv[4];
assert(seconds > 0 && size > 0 && outsideHost, 'Usage: ./dev stress crowd [SECONDS [CONNECTIONS]]');

const portOf = (address) => Number(address.split(':').at(-1));
const dial = (host, address) => connect({ host, port: portOf(address), noDelay: true }).on('error', () => {});

/** Keeps `size` connections open: silent, or sending ten bytes a second that never come to an end. */
function gather(owner, server) {
  const kinds = [
    { address: server.listen },
    { address: server.web },
    { address: server.listen, opening: Buffer.from([0, 0x80, 0, 0]) },
    { address: server.web, opening: 'GET /play HTTP/1.1\r\nPadding: ' },
  ];
  const sockets = new Set();
  let over = false;
  const join = (kind) => {
    if (over) return;
    const socket = dial('127.0.0.1', kind.address).resume();
    const drip = kind.opening && setInterval(() => socket.write('x'), 100);
    if (kind.opening) socket.write(kind.opening);
    sockets.add(socket);
    socket.on('close', () => {
      clearInterval(drip);
      sockets.delete(socket);
      join(kind);
    });
  };
  for (let i = 0; i < size; i++) join(kinds[i % kinds.length]);
  owner.after(() => {
    over = true;
    for (const socket of sockets) socket.destroy();
  });
}

/** One phase: a server, a race of four networked players and four of its own, and `disturb`. */
async function measure(owner, beside, disturb) {
  const server = await Server.start(owner, { PITWALL_TICK_THREADS: 1 });
  const match = await server.create({ track: 'oval', seats: 8, bots: 4, laps: 99, seed: 1 });
  const players = match.tickets.map((ticket) => bot(owner, server.listen, ticket));
  await until(async () => (await server.show(match)).frame > 60);
  const before = await server.metrics();
  await disturb(owner, server, players[0]);
  const open = [];
  for (let second = 0; second < seconds; second++) {
    await sleep(1000);
    open.push((await server.metrics()).pitwall_connections);
  }
  const after = await server.metrics();
  await server.call('DELETE', `/v1/matches/${match.id}`);
  await Promise.all(players.slice(1).map((player) => player.ended));
  const others = players.slice(1).map((player) => JSON.parse(player.out));
  for (const { desyncs, network } of others) assert.deepEqual([desyncs, network.rejoins], [0, 0]);

  const series = 'pitwall_tick_lateness_seconds_';
  const gained = (part) => after[series + part] - before[series + part];
  const ticks = gained('count');
  return {
    beside,
    connections: open.sort((a, b) => a - b)[open.length >> 1],
    ticks,
    'mean, ms': Number(((1000 * gained('sum')) / ticks).toFixed(3)),
    'over 2 ms late': ticks - gained('bucket{le="0.002"}'),
    "others' late inputs": others.reduce((sum, { network }) => sum + network.late_inputs, 0),
  };
}

function crowdAndFreeze(owner, server, player) {
  player.child.kill('SIGSTOP');
  gather(owner, server);
}

/** From one address, 64 connections are served and the next is told why not, on either port. */
async function tryTheLimit(owner) {
  const server = await Server.start(owner, {
    PITWALL_LISTEN: ':0',
    PITWALL_WEB: ':0',
    PITWALL_HANDSHAKE_TIMEOUT_S: 600,
  });
  const held = Array.from({ length: 64 }, () => dial(outsideHost, server.listen));
  owner.after(() => held.forEach((socket) => socket.destroy()));
  await until(async () => (await server.metrics()).pitwall_connections === 64);
  const { tickets } = await server.create({ seats: 1, pace: 'fast' });
  for (const scheme of ['tcp', 'ws']) {
    const port = portOf(scheme === 'ws' ? server.web : server.listen);
    const refused = bot(owner, `${scheme}://${outsideHost}:${port}`, tickets[0]);
    await refused.ended;
    assert.equal(JSON.parse(refused.out).reason, 'connections');
  }
  assert.equal((await fetch(`http://${outsideHost}:${portOf(server.web)}/`)).status, 429);
  await once(held[0].resume().end(), 'close');
  await bot(owner, `${outsideHost}:${portOf(server.listen)}`, tickets[0]).json();
  console.log('The 65th connection from one address was refused by name, and served once another had closed.');
}

await owning(tryTheLimit);
const rows = [];
// In turn and twice, so that a change in the machine's own load shows as one.
for (let round = 0; round < 2; round++) {
  rows.push(await owning((owner) => measure(owner, 'nothing', () => {})));
  rows.push(await owning((owner) => measure(owner, 'the crowd', crowdAndFreeze)));
}
console.table(rows);
const lateShare = (beside) => {
  const total = (key) => rows.filter((row) => row.beside === beside).reduce((sum, row) => sum + row[key], 0);
  return total('over 2 ms late') / total('ticks');
};
assert(lateShare('the crowd') <= lateShare('nothing') + 0.005, 'the crowd made over 0.5% more ticks 2 ms late');
