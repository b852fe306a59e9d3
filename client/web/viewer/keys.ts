import { keyBytesIn } from '../src/replay.js';
import { Fault } from './faults.js';

/** The keys in pasted text: PEM, hexadecimal digits, or answers of `GET /v1/key`, in any mix. */
export function readKeys(text: string): string[] {
  if (text.includes('PRIVATE KEY')) throw new Fault('That is a private key. Keep it secret, and give the public one.');
  const keys = text
    .replace(/#.*|-----[A-Z ]+-----/g, ' ')
    .replace(/\{[^{}]*"public_key"\s*:\s*"(\w*)"[^{}]*\}|"public_key"\s*:/g, ' $1 ')
    .split(/[\s,"[\]]+/).filter(Boolean);
  const wrong = keys.find((key) => keyBytesIn(key).length === 0);
  if (wrong === undefined) return keys;
  throw new Fault(/^[\da-f]{16}$/i.test(wrong)
    ? "That is a key's id, which cannot check a signature. The key has 64 digits."
    : 'Give each key as PEM, as 64 hexadecimal digits, or as the whole answer of GET /v1/key.');
}
