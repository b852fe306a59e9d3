// What the module asks of its host in order to read a replay.
import { ed25519 } from '@noble/curves/ed25519';
import { Decompress } from 'fzstd';

const roomyWindowBytes = 8 << 20;

/** The memory that a Zstandard frame asks its reader to set aside (RFC 8878, 3.1.1.1). */
function windowBytes(frame: Uint8Array): number {
  const [descriptor = 0, window = 0] = frame.subarray(4);
  const isSingleSegment = (descriptor & 0x20) !== 0;
  if (!isSingleSegment) return 2 ** (10 + (window >> 3));
  const sizeAt = 5 + ((1 << (descriptor & 3)) >> 1);
  return frame.subarray(sizeAt, sizeAt + (1 << (descriptor >> 6)))
    .reduceRight((size, byte) => size * 256 + byte, 0);
}

/** False unless it fills `out` exactly. It stops at the first block that is too much. */
export function unpack(packed: Uint8Array, out: Uint8Array): boolean {
  if (windowBytes(packed) > Math.max(2 * out.length, roomyWindowBytes)) return false;
  let filled = 0;
  try {
    new Decompress((block) => {
      out.set(block, filled);
      filled += block.length;
    }).push(packed, true);
  } catch {
    return false;
  }
  return filled === out.length;
}

export function isSigned(key: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean {
  try {
    return ed25519.verify(signature, message, key, { zip215: false });
  } catch {
    return false;
  }
}
