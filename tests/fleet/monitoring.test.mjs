import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Run, Server, bot, freePort, inTree, readTree, until } from './harness.mjs';

const rules = readTree('deploy/prometheus/alerts.yml');
const promtool = (args, input) => execFileSync('promtool', args, { cwd: inTree('deploy/prometheus'), input });

/** With the shipped configuration, only faster. Gives a function that runs a query. */
async function startPrometheus(t, server) {
  const config = readTree('deploy/prometheus/prometheus.yml')
    .replace('server:9777', server.admin)
    .replace('alerts.yml', inTree('deploy/prometheus/alerts.yml'))
    .replaceAll('5s', '1s');
  writeFileSync(`${server.folder}/prometheus.yml`, config);
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [`--config.file=${server.folder}/prometheus.yml`, '--storage.tsdb.path=data'];
  new Run(t, 'prometheus', [...flags, `--web.listen-address=${address}`]);
  await until(async () => (await fetch(`http://${address}/-/ready`).catch(() => null))?.ok);
  return async (query) => {
    const answer = await (await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`)).json();
    assert.equal(answer.status, 'success', `${query}: ${answer.error}`);
    return answer.data.result;
  };
}

test('The alert rules pass their tests and each has a test and a section in the runbook', () => {
  promtool(['check', 'config', 'prometheus.yml', 'kubernetes.yml']);
  promtool(['test', 'rules', 'alerts_test.yml']);
  const alerts = [...rules.matchAll(/alert: (\w+)/g)].map(([, name]) => name);
  assert(alerts.length > 0);
  for (const name of alerts) {
    assert(readTree('deploy/prometheus/alerts_test.yml').includes(`- alertname: ${name}\n`), name);
    assert(readTree('docs/runbook.md').includes(`### ${name}\n`), name);
  }
});

test('Prometheus scrapes a real match and every query of the dashboard returns data', async (t) => {
  const server = await Server.start(t);
  const query = await startPrometheus(t, server);
  await until(async () => (await query('up == 1')).length > 0);
  const match = await server.create({ seats: 2, bots: 1 });
  await bot(t, server.listen, match.tickets[0]).json();
  await until(async () => (await query('pitwall_matches_ended_total == 1')).length > 0);

  const { panels } = JSON.parse(readTree('deploy/grafana/dashboard.json'));
  const targets = panels.flatMap((panel) => panel.targets ?? []);
  assert(targets.length > 0);
  for (const { expr, legendFormat } of targets) {
    const series = await query(expr.replaceAll('$instance', '.*').replaceAll('$__rate_interval', '10m'));
    assert(
      series.some(({ value }) => Number.isFinite(Number(value[1]))),
      `no data for ${expr}`,
    );
    for (const [, label] of legendFormat.matchAll(/\{\{(\w+)\}\}/g)) assert(series[0].metric[label], expr);
  }
  // A rule that reads a series which does not exist would never fire.
  for (const [selector] of rules.matchAll(/\b(pitwall|process)_\w+(\{.*?\})?/g)) {
    assert((await query(selector)).length > 0, `no series is ${selector}`);
  }
  promtool(['check', 'metrics'], await (await server.call('GET', '/metrics')).text());
});
