// Run by `./dev figures load`, which hands on its arguments.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { pitwall } from './harness.mjs';

const jolt = process.env.JOLT_COMMAND;
const piped = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };

/** The CPU time of 60 of Jolt's median steps on the pack, in ms. */
function joltSecond() {
  const flags = ['--jolt-command', jolt, '--scene', 'pack', '--jolt', 'tuned'];
  const table = execFileSync(`${dirname(pitwall)}/tests/bench/compare_engines`, flags, piped);
  const row = table.match(/^jolt +([\d.]+)/m);
  assert(row, table);
  return 60 * Number(row[1]);
}

function load(play) {
  console.error(`dev: pitwall load --play ${play}`);
  const { status, stdout } = spawnSync(pitwall, ['load', '--json', '--play', play, ...process.argv.slice(2)], piped);
  if (!stdout) process.exit(status ?? 1);
  if (status !== 0) process.exitCode = status;
  return JSON.parse(stdout).steps;
}

const round = (value, digits) => (value === null ? null : Number(value.toFixed(digits)));

// Jolt runs before and after each load, so that both meet the same mood of a shared host.
let joltBefore = jolt && joltSecond();
for (const play of ['random', 'race']) {
  const steps = load(play);
  console.table(
    steps.map((step) => ({
      matches: step.matches,
      '% under 2 ms late': round(100 * step.ticks_under_2_ms_late, 2),
      '% under 0.25 s lag': round(100 * step.ticks_under_250_ms_lag, 2),
      cores: round(step.server_cores, 2),
      'ms a match-second': round(1000 * step.cpu_s_per_match_second, 2),
      'MB a match': round(step.bytes_per_match && step.bytes_per_match / 1e6, 2),
      'generator cores': round(step.generator_cores, 2),
    })),
  );
  const last = steps.at(-1);
  if (last.fault) console.log(`At ${last.matches}, ${last.fault}.`);
  const step = steps.findLast(({ held }) => held) ?? last;
  const ours = 1000 * step.cpu_s_per_match_second;
  console.log(
    `${play}: at ${step.matches} matches, a match-second takes ${ours.toFixed(2)} ms,`,
    `so a core's time is ${step.matches_per_core.toFixed(0)} matches.\nEach second a player makes`,
    `${step.inputs_per_player_second.toFixed(2)} inputs,`,
    `is sent ${step.sent_bytes_per_player_second.toFixed(0)} bytes,`,
    `and has ${step.datagrams_per_player_second.toFixed(1)} datagrams, both ways together.`,
  );
  if (play === 'race') console.log(`${step.finished_as_rehearsed} of ${step.finished} races ended as offline.`);
  if (!jolt) continue;
  const joltAfter = joltSecond();
  const theirs = (joltBefore + joltAfter) / 2;
  console.log(
    `Jolt's step alone takes ${theirs.toFixed(0)} ms for a second (${joltBefore.toFixed(0)} before,`,
    `${joltAfter.toFixed(0)} after), which is ${(theirs / ours).toFixed(1)} times as long. The aim is at least 33.\n`,
  );
  joltBefore = joltAfter;
}
