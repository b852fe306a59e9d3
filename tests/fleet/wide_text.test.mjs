// The image has none of iconv's modules, so these runs hide the host's.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { bareEnv, inTree, pitwall, readTree } from './harness.mjs';

const hideModules = 'for modules in /usr/lib/*/gconv; do mount -t tmpfs none "$modules" || exit; done; exec "$@"';

/** @type {(...command: string[]) => import('node:child_process').SpawnSyncReturns<string>} */
const runAsInImage = (...command) =>
  spawnSync('unshare', ['--map-root-user', '--mount', 'sh', '-c', hideModules, '-', ...command], {
    env: bareEnv,
    encoding: 'utf8',
  });

const skip = runAsInImage('true').status !== 0 && 'this host allows no mount namespace';
const stored = 'tests/compatibility/physics-1/built-in';

for (const [file, text, command, ...flags] of [
  ['plain.car.json', readTree('examples/plain.car.json'), 'check'],
  ['server.toml', 'open_seats = 4\r\n', 'check'],
  ['old.scene.json', readTree(`${stored}.scene.json`), 'lab', '--restore', inTree(`${stored}.snapshot`)],
]) {
  test(`${file} reads the same in UTF-16 as in UTF-8`, { skip }, (t) => {
    const folder = mkdtempSync(join(tmpdir(), 'pitwall-'));
    t.after(() => rmSync(folder, { recursive: true }));
    const path = join(folder, file);
    const [narrow, wide] = ['utf8', 'utf16le'].map((encoding) => {
      writeFileSync(path, `\ufeff${text}`, encoding);
      const { status, stdout, stderr } = runAsInImage(pitwall, command, path, ...flags);
      assert.equal(status, 0, stderr);
      return stdout;
    });
    assert.equal(wide, narrow);
  });
}
