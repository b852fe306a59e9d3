// Run by `./dev check kubernetes`.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { startCluster } from './cluster.mjs';
import { Server, inTree, readTree } from './harness.mjs';

const image = 'registry.example:5000/games/pitwall:0.1.0';
const uploads = { PITWALL_UPLOAD_URL: 'http://127.0.0.1:1/replays' };

/** Starts the program with the settings and the key that the cluster would give this pod. */
async function runsAsItsPod(t, get, pod) {
  const decoded = (name) =>
    Object.fromEntries(Object.entries(get(`secret ${name}`).data).map(([key, value]) => [key, atob(value)]));
  const [container] = pod.containers;
  assert.equal(container.image, image);
  const env = decoded(container.envFrom[0].secretRef.name);
  for (const { name, value, valueFrom } of container.env) {
    env[name] = value?.replace('$(POD_NAME)', 'pitwall-0') ?? (valueFrom.secretKeyRef ? env[name] : '127.0.0.1');
  }
  assert(pod.terminationGracePeriodSeconds > Number(env.PITWALL_DRAIN_GRACE_S) + Number(env.PITWALL_DELIVERY_WAIT_S));

  const keys = decoded(pod.volumes.find(({ name }) => name === 'keys').secret.secretName);
  const { folder } = await Server.start(t);
  for (const [name, text] of Object.entries(keys)) writeFileSync(`${folder}/${name}`, text, { mode: 0o440 });
  const { mountPath } = container.volumeMounts.find(({ name }) => name === 'keys');
  env.PITWALL_SIGNING_KEY = env.PITWALL_SIGNING_KEY.replace(mountPath, folder);
  const server = await Server.start(t, { ...env, PITWALL_AGONES: 'false' });
  await server.create({ seats: 1 });
}

test('The manifests pass a real API server', async (t) => {
  const { env, kubectl } = await startCluster(t, process.env.AGONES_SOURCE);
  const get = (what) => JSON.parse(kubectl(`get ${what} --output json`));
  const apply = (kind, settings) =>
    execFileSync(inTree('deploy/kubernetes/apply.sh'), [kind, image], { env: { ...env, ...settings }, stdio: 'pipe' });
  const enter = (namespace) => {
    kubectl(`create namespace ${namespace}`);
    kubectl(`config set-context --current --namespace ${namespace}`);
  };
  const createPod = (spec) =>
    kubectl(
      'create --dry-run=server --filename -',
      JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'one' }, spec }),
    );

  await t.test('The StatefulSet is accepted and the program starts with its settings', async (step) => {
    enter('plain');
    apply('statefulset');
    const pod = get('statefulset pitwall').spec.template.spec;
    createPod({ ...pod, volumes: [...pod.volumes, { name: 'data', emptyDir: {} }] });
    await runsAsItsPod(step, get, pod);
  });

  await t.test('The StatefulSet deletes old replays only if it uploads them, and by the limit given', () => {
    const limitAfter = (settings) => {
      apply('statefulset', settings);
      const { env: own } = get('statefulset pitwall').spec.template.spec.containers[0];
      return own.find(({ name }) => name === 'PITWALL_KEEP_REPLAYS_BYTES')?.value ??
        atob(get('secret pitwall-settings').data.PITWALL_KEEP_REPLAYS_BYTES ?? '');
    };
    assert.deepEqual([{}, uploads, { PITWALL_UPLOAD_URL: '' }, { ...uploads, PITWALL_KEEP_REPLAYS_BYTES: '5' }]
      .map(limitAfter), ['', '16000000000', '', '5']);
  });

  await t.test('The script names an exported variable that the manifest overrides, and no other', () => {
    const { status, stderr } = spawnSync(inTree('deploy/kubernetes/apply.sh'), ['statefulset', image], {
      env: { ...env, PITWALL_PUBLIC_HOST: 'race.example', PITWALL_LOG_LEVEL: 'warn' },
      encoding: 'utf8',
    });
    assert.deepEqual(stderr.match(/PITWALL_\w+|statefulset\.yaml/g), ['PITWALL_PUBLIC_HOST', 'statefulset.yaml']);
    assert.equal(status, 0);
    assert.equal(get('secret pitwall-settings').data.PITWALL_PUBLIC_HOST, undefined);
  });

  await t.test('The Fleet is accepted and its pod meets the restricted security standard', async (step) => {
    enter('fleet');
    kubectl('label namespace fleet pod-security.kubernetes.io/enforce=restricted');
    assert.throws(() => apply('agones'), /set PITWALL_UPLOAD_URL/);
    apply('agones', uploads);
    const gameServer = get('fleet pitwall').spec.template.spec;
    const { key } = get('fleetautoscaler pitwall').spec.policy.counter;
    const limit = gameServer.template.spec.containers[0].env.find(({ name }) => name === 'PITWALL_MAX_MATCHES');
    assert.equal(gameServer.counters[key].capacity, Number(limit.value));
    createPod(gameServer.template.spec);
    await runsAsItsPod(step, get, gameServer.template.spec);
    const account = '--as system:serviceaccount:fleet:pitwall-matchmaker';
    assert.match(kubectl(`auth can-i --list ${account}`), /gameserverallocations.allocation.agones.dev .*\[create\]/);
  });

  await t.test('Applying again keeps the secrets and only a new setting rolls the pods', () => {
    const state = () => [
      get('secret pitwall-keys').data,
      get('secret pitwall-settings').data,
      get('fleet pitwall').spec.template,
    ];
    const [keys, settings, template] = state();
    apply('agones');
    assert.deepEqual(state(), [keys, settings, template]);
    apply('agones', { PITWALL_LOG_LEVEL: 'warn' });
    assert.deepEqual(state().slice(0, 2), [keys, { ...settings, PITWALL_LOG_LEVEL: btoa('warn') }]);
    assert.notDeepEqual(state()[2], template);
  });

  await t.test('A Fleet with a wrong field or value is refused', () => {
    const fleet = readTree('deploy/kubernetes/agones/fleet.yaml');
    for (const [right, wrong] of [
      ['portPolicy', 'portPolice'],
      ['protocol: TCPUDP', 'protocol: BOTH'],
    ]) {
      assert.throws(
        () => kubectl('apply --dry-run=server --filename -', fleet.replace(right, wrong)),
        /portPolice|BOTH/,
      );
    }
  });
});
