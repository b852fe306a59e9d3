import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Run, inTree, readTree } from '../fleet/harness.mjs';
import { Receiver, newFolder, newSecret, play, serve } from './receiver.mjs';

const [, snippet] = readTree('docs/delivery.md').match(/```js\n(.*?)```/s);

/** Runs the snippet on a request, in a backend that has those secrets. */
function runSnippet(t, { body, headers }, secrets) {
  const folder = newFolder();
  symlinkSync(inTree('client/web/node_modules'), join(folder, 'node_modules'));
  const given = `const rawBody = ${JSON.stringify(String(body))}, request = ${JSON.stringify({ headers })};`;
  writeFileSync(join(folder, 'backend.mjs'), `${given}\n${snippet}\nconsole.log(JSON.stringify(event));`);
  return new Run(t, process.execPath, [join(folder, 'backend.mjs')], { PITWALL_WEBHOOK_SECRET: secrets });
}

test('The snippet opens a webhook at every step of a rotation, and refuses a forged one', async (t) => {
  const hooks = await Receiver.start(t);
  const [old, fresh] = [newSecret(), newSecret()];
  const both = `${old} ${fresh}`;
  for (const [signing, checking] of [[old, [old, both]], [both, [old, both, fresh]], [fresh, [both, fresh]]]) {
    const match = await play(await serve(t, hooks.webhooks, { PITWALL_WEBHOOK_SECRET: signing }));
    const [webhook] = await hooks.accepted(match);
    for (const secrets of checking) assert.equal((await runSnippet(t, webhook, secrets).json()).data.id, match.id);
  }
  const last = hooks.requests.at(-1);
  const changed = { ...last, body: String(last.body).replace('finished', 'aborted') };
  for (const refused of [runSnippet(t, last, old), runSnippet(t, changed, both)]) {
    assert.equal(await refused.ended, 1);
    assert.match(refused.err, /WebhookVerificationError/);
  }
});
