// The bridge to the C ABI. Each client and each replay has an instance of its own, so there is
// nothing to free, and one that fails cannot harm another.
import { isSigned, unpack } from './host.js';
import { Fields } from './layouts.js';
import type { Layout } from './layouts.js';

/**
 * The module's address, its bytes, or the module compiled. An address in a string may be relative:
 * to the page in a browser, and in Node as a path is.
 */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

const keyBytes = 32;
const signatureBytes = 64;
const wasiNotSupported = 52;
const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** By a name that bundlers cannot follow, as browsers never come here. */
function importFromNode<Exports>(name: string): Promise<Exports> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name) as Promise<Exports>;
}

async function locate(address: string): Promise<URL> {
  if ('document' in globalThis) return new URL(address, document.baseURI);
  if ('location' in globalThis) return new URL(address, location.href);
  // One letter before the colon is a drive on Windows.
  if (/^[a-z][a-z\d+.-]+:/i.test(address)) return new URL(address);
  const { pathToFileURL } = await importFromNode<{ pathToFileURL: (path: string) => URL }>('node:url');
  return pathToFileURL(address);
}

async function download(url: URL): Promise<BufferSource> {
  if (url.protocol === 'file:') {
    const { readFile } = await importFromNode<{ readFile: (url: URL) => Promise<BufferSource> }>('node:fs/promises');
    return readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href}: HTTP status ${response.status}`);
  return response.arrayBuffer();
}

function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (typeof source === 'string') return locate(source).then(compile);
  if (source instanceof WebAssembly.Module) return Promise.resolve(source);
  if (!(source instanceof URL)) return WebAssembly.compile(source);
  const module = compiled.get(source.href) ?? download(source).then(WebAssembly.compile);
  compiled.set(source.href, module);
  module.catch(() => compiled.delete(source.href));
  return module;
}

export class Wasm {
  private exports: WebAssembly.Exports = {};
  private scratch = { at: 0, size: 0 };
  private readonly names = new Map<number, string>();

  static async load(source: WasmSource = new URL('./pitwall.wasm', import.meta.url)): Promise<Wasm> {
    const wasm = new Wasm();
    const instance = await WebAssembly.instantiate(await compile(source), wasm.imports());
    wasm.exports = instance.exports;
    wasm.run('_initialize');
    return wasm;
  }

  /** Calls `pitwall_NAME`. */
  call(name: string, ...args: number[]): number {
    return this.run(`pitwall_${name}`, ...args);
  }

  /** Calls one that gives a double. */
  real(name: string, ...args: number[]): number {
    return this.exported(`pitwall_${name}`)(...args);
  }

  /** Lends `use` the address of a copy of the bytes. */
  lend<Result>(bytes: Uint8Array, use: (at: number) => Result): Result {
    const at = this.allocate(bytes.length + 1);
    this.bytes(at, bytes.length + 1).fill(0).set(bytes);
    const result = use(at);
    this.run('free', at);
    return result;
  }

  text(name: string, ...args: number[]): string {
    const rest = this.bytes(this.call(name, ...args));
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  struct<Item>(layout: Layout<Item>, name: string, ...args: number[]): Item {
    const at = this.room(layout.size);
    this.call(name, ...args, at, layout.size);
    return this.read(layout, this.bytes(at, layout.size).slice().buffer, 0);
  }

  list<Item>(layout: Layout<Item>, name: string, ...args: number[]): Item[] {
    return this.decode(layout, this.listBytes(layout.size, name, ...args));
  }

  listBytes(size: number, name: string, ...args: number[]): ArrayBuffer {
    return this.fetchAll(size, (at, capacity) => this.call(name, ...args, at, size, capacity));
  }

  /** `fill` writes what fits, and gives the whole count. */
  fetchAll(size: number, fill: (at: number, capacity: number) => number): ArrayBuffer {
    for (let at = this.room(size); ;) {
      const capacity = Math.floor(this.scratch.size / size);
      const count = fill(at, capacity);
      if (count <= capacity) return this.bytes(at, count * size).slice().buffer;
      at = this.room(count * size);
    }
  }

  /** Calls a `take` function until it has nothing more. */
  drain(size: number, take: (at: number, capacity: number) => number): ArrayBuffer[] {
    const at = this.room(size);
    const capacity = Math.floor(this.scratch.size / size);
    const batches = [];
    for (let count; (count = take(at, capacity)) > 0;) {
      batches.push(this.bytes(at, count * size).slice().buffer);
    }
    return batches;
  }

  decode<Item>(layout: Layout<Item>, bytes: ArrayBuffer): Item[] {
    return Array.from({ length: bytes.byteLength / layout.size },
      (_, index) => this.read(layout, bytes, index * layout.size));
  }

  private read<Item>(layout: Layout<Item>, bytes: ArrayBuffer, at: number): Item {
    return layout.read(new Fields(new DataView(bytes), at, this.name));
  }

  private readonly name = (list: number, value: number): string => {
    const key = (list << 16) | value;
    const name = this.names.get(key) ?? this.text('name', list, value);
    this.names.set(key, name);
    return name;
  };

  private run(name: string, ...args: number[]): number {
    return this.exported(name)(...args) >>> 0;
  }

  private exported(name: string): (...args: number[]) => number {
    const exported = this.exports[name];
    if (typeof exported !== 'function') {
      throw new Error(`pitwall.wasm lacks ${name}: it is not of this package's version`);
    }
    return exported as (...args: number[]) => number;
  }

  /** Valid until the next call, which may move the memory. */
  private bytes(at: number, size?: number): Uint8Array<ArrayBuffer> {
    const { buffer } = this.exports.memory as WebAssembly.Memory;
    return new Uint8Array(buffer, at >>> 0, size);
  }

  private allocate(size: number): number {
    const at = this.run('malloc', size);
    if (at === 0) throw new RangeError(`no memory for ${size} bytes`);
    return at;
  }

  private room(size: number): number {
    if (size > this.scratch.size) {
      this.run('free', this.scratch.at);
      const grown = Math.max(size, 16384);
      this.scratch = { at: this.allocate(grown), size: grown };
    }
    return this.scratch.at;
  }

  private imports(): WebAssembly.Imports {
    return {
      pitwall: {
        zstd_decompress: (packed: number, packedSize: number, out: number, size: number) =>
          unpack(this.bytes(packed, packedSize).slice(), this.bytes(out, size)),
        ed25519_verify: (key: number, message: number, size: number, signature: number) => isSigned(
          this.bytes(key, keyBytes), this.bytes(message, size), this.bytes(signature, signatureBytes)),
      },
      // The C library asks for these, and uses them only on its way to an abort.
      wasi_snapshot_preview1: new Proxy({}, { get: () => () => wasiNotSupported }),
    };
  }
}
