// What goes wrong, in words for the user. A browser's own errors go only to the console.
import { ConnectionError } from 'pitwall';

/** Its message is one or more sentences that say what happened and what to do. */
export class Fault extends Error {}

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

export function faultText(error: unknown): string {
  if (error instanceof Fault) return error.message;
  if (error instanceof ConnectionError) {
    return error.reason === 'connection'
      ? 'The connection to the server failed. Check your network, and that the server is running.'
      : `The server refused. ${sentence(error.message)}`;
  }
  console.warn(error);
  return error instanceof RangeError
    ? 'This browser ran out of memory. Close other pages, and try again.'
    : "The viewer met a fault of its own. The browser's console has the details.";
}

/** A file of the page's server. `what` names it in a sentence. */
export async function download(path: string, what: string): Promise<Uint8Array<ArrayBuffer>> {
  const unanswered = (): never => {
    throw new Fault(`The server did not send ${what}. Check your network, and that the server is running.`);
  };
  const response = await fetch(path).catch(unanswered);
  if (response.status === 404) throw new Fault(`The server does not have ${what}.`);
  if (!response.ok) throw new Fault(`The server could not give ${what}, and answered with status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer().catch(unanswered));
}

export function parseJson(bytes: Uint8Array, what: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Fault(`The server sent something else in place of ${what}. A proxy may be in the way.`);
  }
}

let simulation: WebAssembly.Module | undefined;

export async function loadSimulation(): Promise<WebAssembly.Module> {
  if (simulation) return simulation;
  const bytes = await download('pitwall.wasm', 'the simulation');
  try {
    return simulation = await WebAssembly.compile(bytes);
  } catch {
    throw new Fault('This browser cannot run the simulation, which needs WebAssembly with SIMD. Try a newer one.');
  }
}
