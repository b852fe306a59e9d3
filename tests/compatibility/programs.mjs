// Runs the programs that read and write a set of fixtures. Each gives stdout, or throws.
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';

import { bareEnv, pitwall } from '../fleet/harness.mjs';

const run = (folder, program, ...args) =>
  execFileSync(program, args, { cwd: folder, env: bareEnv, encoding: 'utf8', stdio: 'pipe' });

const jsonLines = (text) => text.trim().split('\n').map((line) => JSON.parse(line));

/** Each line that a command of `pitwall` prints. */
export const command = (folder, ...args) => jsonLines(run(folder, pitwall, ...args, '--json'));

export const tool = (folder, ...args) =>
  JSON.parse(run(folder, join(dirname(pitwall), 'tests/compatibility/fixture_tool'), ...args));
