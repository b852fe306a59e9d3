// Usage: node build.mjs PITWALL.wasm OUT
// Writes the npm package to OUT/package, and the viewer and the play page to OUT/viewer. A file that
// would not change is left alone, so that the program is not linked again for nothing.
import { execFileSync } from 'node:child_process';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

import { build } from 'esbuild';

const here = fileURLToPath(new URL('.', import.meta.url));
const [wasmPath, out] = process.argv.slice(2).map((path) => resolve(path));
const read = (...path) => readFile(join(here, ...path));

/** The licences of what is compiled into pitwall.wasm, from Debian's files. */
async function readWasmLicences() {
  const packages = /^in-wasm (.*)$/m.exec(await read('../../scripts/packages.txt'))[1].split(' ');
  const paths = [...packages.map((name) => `doc/${name}/copyright`), 'common-licenses/Apache-2.0'];
  return Promise.all(paths.map(async (path) => {
    const text = await readFile(`/usr/share/${path}`).catch(() => {
      console.warn(`There is no /usr/share/${path}. Add that licence before you pass this build on.`);
      return 'The system that built this lacked its text.';
    });
    return `${path.replace(/^[^/]+\/([^/]+).*/, '$1')}\n\n${text}`;
  }));
}
const wasmLicences = await readWasmLicences();

/** The code, and the licence of each library inside it and inside pitwall.wasm. */
async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: here, entryPoints: [entry], bundle: true, format: 'esm', target: 'es2022',
    write: false, metafile: true, legalComments: 'none', ...options,
  });
  const libraries = new Set(Object.keys(metafile.inputs)
    .flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const licences = await Promise.all([...libraries].sort().map(
    async (folder) => `${folder.replace('node_modules/', '')}\n\n${await read(folder, 'LICENSE')}`));
  return {
    code: outputFiles[0].text, inputs: Object.keys(metafile.inputs),
    licences: [await read('../../LICENSE'), ...licences, ...wasmLicences].join('\n\n'),
  };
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

/** From the package as it is published, so that it uses nothing that another client could not. */
async function playFiles() {
  const published = {
    name: 'published',
    setup: (esbuild) => esbuild.onResolve({ filter: /^pitwall$/ }, () => ({ path: join(out, 'package/index.js') })),
  };
  const { code, inputs } = await bundle('play/main.ts', { minify: true, plugins: [published] });
  const hidden = inputs.find((path) => /^(src|viewer)\//.test(path));
  if (hidden) throw new Error(`the play page may import only 'pitwall' and common/, not ${hidden}`);
  const style = await bundle('play/play.css', { minify: true, target: undefined });
  return { 'play.js': code, 'play.css': style.code, 'play.html': await read('play/play.html') };
}

async function buildViewer(wasm) {
  const { code, licences } = await bundle('viewer/main.ts', { minify: true });
  const files = { 'viewer.js': code, 'licences.txt': licences, 'pitwall.wasm': wasm };
  for (const name of ['index.html', 'viewer.css', 'icon.svg']) files[name] = await read('viewer', name);
  Object.assign(files, await playFiles());
  for (const [name, content] of Object.entries(files)) files[`${name}.gz`] = gzipSync(content, { level: 9 });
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
await buildPackage(wasm);
await buildViewer(wasm);
