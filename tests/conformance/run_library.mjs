// Usage: node run_library.mjs PLAY VERIFY_REPLAY [EMULATOR...]
// Holds the C library of another platform to this one's server, through two programs that link it.
// It is silent unless something differs.
import assert from 'node:assert/strict';
import { createPublicKey } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { inTree, owning, patient, readTree, Run, Server, until } from '../fleet/harness.mjs';

const [play, verifyReplay, ...emulator] = process.argv.slice(2);

await owning(async (owner) => {
  async function output(...command) {
    const [program, ...args] = [...emulator, ...command];
    const run = new Run(owner, program, args, process.env);
    assert.equal(await run.ended, 0, run.err);
    return run.out.trim();
  }

  const server = await Server.start(owner, patient);
  function verdict(replay, signer) {
    const [file, key] = ['replay', 'key'].map((name) => join(server.folder, name));
    writeFileSync(file, replay);
    writeFileSync(key, signer);
    return output(verifyReplay, file, key);
  }

  const match = await server.create({ seats: 3, bots: 2, pace: 'fast' });
  const line = await output(play, ...server.listen.split(':'), match.tickets[0]);
  const { hash, results } = await until(async () => {
    const status = await server.show(match);
    return status.state === 'finished' && status;
  });
  assert.equal(line, `rank ${results.find(({ seat }) => seat === 0).rank}, hash ${hash}`);

  // Replays need the library's own zstd and Ed25519, and the stored one its physics 1.
  const replay = Buffer.from(await (await server.call('GET', `/v1/matches/${match.id}/replay`)).arrayBuffer());
  const key = Buffer.from((await (await server.call('GET', '/v1/key')).json()).public_key, 'hex');
  assert.equal(await verdict(replay, key), `holds ${hash}`);
  const stored = 'tests/compatibility/0.1.0';
  const storedKey = Buffer.from(
    createPublicKey(readTree(`${stored}/signing.key.pub`)).export({ format: 'jwk' }).x, 'base64url');
  const [kept] = JSON.parse(readTree(`${stored}/expected.json`)).replays;
  assert.equal(await verdict(readFileSync(inTree(`${stored}/${kept.file}`)), storedKey), `holds ${kept.hash}`);
  // The file ends in its signature.
  replay[replay.length - 40] ^= 1;
  assert.match(await verdict(replay, key), /^mismatch /);
});
