// Usage: node build.mjs PITWALL.wasm OUT
// Writes the viewer to OUT/viewer and the npm package to OUT/package. A file that would not change
// is left alone, so that the program is not linked again for nothing.
import { execFileSync } from 'node:child_process';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';

const here = fileURLToPath(new URL('.', import.meta.url));
const [wasmPath, out] = process.argv.slice(2).map((path) => resolve(path));
const read = (...path) => readFile(join(here, ...path));

/** The code, and the licence of each library inside it. */
async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: here, entryPoints: [entry], bundle: true, format: 'esm', target: 'es2022',
    write: false, metafile: true, legalComments: 'none', ...options,
  });
  const libraries = new Set(Object.keys(metafile.inputs)
    .flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const licences = await Promise.all([...libraries].sort().map(
    async (folder) => `${folder.replace('node_modules/', '')}\n\n${await read(folder, 'LICENSE')}`));
  return { code: outputFiles[0].text, licences: [await read('../../LICENSE'), ...licences].join('\n\n') };
}

async function writeFolder(folder, files) {
  await mkdir(folder, { recursive: true });
  for (const name of await readdir(folder)) {
    if (!(name in files)) await rm(join(folder, name), { recursive: true });
  }
  for (const [name, content] of Object.entries(files)) {
    const old = await readFile(join(folder, name)).catch(() => null);
    if (!old?.equals(Buffer.from(content))) await writeFile(join(folder, name), content);
  }
}

async function buildViewer(wasm) {
  const { code, licences } = await bundle('viewer/main.ts', { minify: true });
  const files = { 'viewer.js': code, 'licences.txt': licences, 'pitwall.wasm': wasm };
  for (const name of ['index.html', 'viewer.css', 'icon.svg']) files[name] = await read('viewer', name);
  await writeFolder(join(out, 'viewer'), files);
}

async function buildPackage(wasm) {
  const { code, licences } = await bundle('src/index.ts');
  const { name, version, description, license, type, engines, dependencies } =
    JSON.parse(await read('package.json'));
  const manifest = {
    name, version, description, license, type, engines, dependencies, sideEffects: false,
    exports: { '.': { types: './types/index.d.ts', default: './index.js' }, './pitwall.wasm': './pitwall.wasm' },
  };
  await writeFolder(join(out, 'package'), {
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`, 'index.js': code, LICENSE: licences,
    'pitwall.wasm': wasm, 'README.md': await read('README.md'),
  });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'src',
    '--outDir', join(out, 'package/types')], { cwd: here, stdio: 'inherit' });
}

const wasm = await readFile(wasmPath);
await buildViewer(wasm);
await buildPackage(wasm);
