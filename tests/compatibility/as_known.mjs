/**
 * `value` without the keys that `stored` lacks, since a later release may add some.
 * @type {(stored: unknown, value: unknown) => unknown}
 */
export function asKnownTo(stored, value) {
  if (!(stored instanceof Object && value instanceof Object)) return value;
  if (Array.isArray(value)) return value.map((item, at) => asKnownTo(stored[at], item));
  return Object.fromEntries(Object.keys(stored).map((key) => [key, asKnownTo(stored[key], value[key])]));
}
