// Runs play_goldens.wasm in Node or in a browser. Of WASI it needs only arguments and the three
// standard streams.

class Exit {
  constructor(status) {
    this.status = status;
  }
}

/** Gives the program's exit status and all that it printed. */
export async function runProgram(wasm, args, input) {
  const module = await WebAssembly.compile(wasm);
  const argv = ['play_goldens', ...args].map((arg) => new TextEncoder().encode(`${arg}\0`));
  const decoder = new TextDecoder();
  let output = '';
  const store = (at, value) => new DataView(memory.buffer).setUint32(at, value, true);
  const load = (at) => new DataView(memory.buffer).getUint32(at, true);

  // `move` fills or drains one buffer of the list, and gives the number of bytes that it moved.
  const stream = (move) => (_descriptor, list, count, totalAt) => {
    let total = 0;
    for (let at = list; at < list + 8 * count; at += 8) {
      total += move(new Uint8Array(memory.buffer, load(at), load(at + 4)));
    }
    store(totalAt, total);
    return 0;
  };
  const calls = {
    args_sizes_get(countAt, sizeAt) {
      store(countAt, argv.length);
      store(sizeAt, argv.reduce((size, arg) => size + arg.length, 0));
      return 0;
    },
    args_get(pointersAt, textAt) {
      argv.forEach((arg, index) => {
        store(pointersAt + 4 * index, textAt);
        new Uint8Array(memory.buffer).set(arg, textAt);
        textAt += arg.length;
      });
      return 0;
    },
    fd_read: stream((buffer) => {
      const piece = input.subarray(0, buffer.length);
      buffer.set(piece);
      input = input.subarray(piece.length);
      return piece.length;
    }),
    fd_write: stream((buffer) => {
      output += decoder.decode(buffer, { stream: true });
      return buffer.length;
    }),
    proc_exit(status) {
      throw new Exit(status);
    },
  };
  const badDescriptor = () => 8;
  const wasi = new Proxy(calls, { get: (known, name) => known[name] ?? badDescriptor });

  const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi });
  const { memory } = instance.exports;
  try {
    instance.exports._start();
  } catch (thrown) {
    if (thrown instanceof Exit) return { status: thrown.status, output };
    return { status: 2, output: `${output}${thrown}\n` };
  }
  return { status: 0, output };
}
