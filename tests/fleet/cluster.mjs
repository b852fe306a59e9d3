// A real kube-apiserver on loopback, with Agones's custom resources and no controller or node.
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Run, freePort, until } from './harness.mjs';

async function startApiServer(owner) {
  const [store, peers] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const { folder } = new Run(owner, 'etcd', [
    `--listen-client-urls=${store}`,
    `--advertise-client-urls=${store}`,
    `--listen-peer-urls=${peers}`,
    '--unsafe-no-fsync',
  ]);
  const [port, token] = [await freePort(), randomUUID()];
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(`${folder}/accounts.key`, privateKey.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(`${folder}/tokens.csv`, `${token},admin,1,system:masters\n`);
  const api = new Run(owner, 'kube-apiserver', [
    `--etcd-servers=${store}`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--service-cluster-ip-range=10.96.0.0/24',
    '--cert-dir=.',
    '--authorization-mode=RBAC',
    '--disable-admission-plugins=ServiceAccount',
    `--token-auth-file=${folder}/tokens.csv`,
    '--service-account-issuer=https://localhost',
    `--service-account-key-file=${folder}/accounts.key`,
    `--service-account-signing-key-file=${folder}/accounts.key`,
  ]);
  await until(() => {
    if (api.status !== undefined) throw new Error(api.err);
    return existsSync(`${api.folder}/apiserver.crt`);
  });
  const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': `${api.folder}/apiserver.crt` };
  const config = {
    'current-context': 'test',
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
    clusters: [{ name: 'test', cluster }],
    users: [{ name: 'admin', user: { token } }],
  };
  writeFileSync(`${folder}/kubeconfig`, JSON.stringify(config));
  return { PATH: process.env.PATH, HOME: folder, KUBECONFIG: `${folder}/kubeconfig` };
}

/** Gives the variables that lead to it, and `kubectl(words, input)`. */
export async function startCluster(owner, agonesSource) {
  const env = await startApiServer(owner);
  const kubectl = (words, input) =>
    execFileSync('kubectl', words.split(' '), { env, input, encoding: 'utf8', stdio: 'pipe' });
  await until(() => {
    try {
      return kubectl('get --raw /readyz');
    } catch {
      return false;
    }
  });
  const documents = readFileSync(`${agonesSource}/install/yaml/install.yaml`, 'utf8').split(/^---$/m);
  const definitions = documents.filter((text) => /^kind: CustomResourceDefinition$/m.test(text));
  // They hold extension keys that the API server does not know, and drops.
  kubectl('create --validate=false --filename -', definitions.join('---'));
  kubectl('wait --for=condition=Established customresourcedefinitions --all --timeout=120s');
  return { env, kubectl };
}
