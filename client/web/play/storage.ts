// What the browser keeps. One that refuses to, or is full, still plays.

type Shelf = 'localStorage' | 'sessionStorage';

export function recall(key: string, shelf: Shelf = 'localStorage'): unknown {
  try {
    return JSON.parse(window[shelf].getItem(`pitwall.${key}`) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined forgets it. */
export function keep(key: string, value: unknown, shelf: Shelf = 'localStorage'): void {
  try {
    window[shelf].setItem(`pitwall.${key}`, JSON.stringify(value ?? null));
  } catch {
    // It lasts until the page is closed.
  }
}

export const fromBase64 = (text: string) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
export const toBase64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => { URL.revokeObjectURL(href); }, 60_000);
}

/** A car's file as text, from UTF-8 or UTF-16. */
export async function readCarFile(file: File): Promise<string> {
  const mostKibibytes = 256;
  if (file.size > mostKibibytes << 10) throw new Error(`${file.name}: is over the limit of ${mostKibibytes} KiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const [first, second] = bytes;
  const encoding = first === 0xff || second === 0 ? 'utf-16le' : first === 0xfe || first === 0 ? 'utf-16be' : 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (text.includes('{')) return text;
  } catch {
    throw new Error(`${file.name}: is not text in UTF-8 or UTF-16`);
  }
  throw new Error(`${file.name}: is not a car's JSON`);
}
