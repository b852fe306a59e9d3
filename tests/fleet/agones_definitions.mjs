// Holds the server and the stand-in to Agones's own OpenAPI files, where AGONES_SOURCE names a
// checkout of Agones. `./dev check kubernetes` sets it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const source = process.env.AGONES_SOURCE;
const files = (source ? ['sdk', 'beta'] : []).map((name) =>
  JSON.parse(readFileSync(`${source}/sdks/swagger/${name}.swagger.json`, 'utf8')),
);

function checkValue(file, schema, value, place) {
  const shape = schema.$ref ? file.definitions[schema.$ref.split('/').pop()] : schema;
  const type = Array.isArray(value) ? 'array' : Number.isInteger(value) ? 'integer' : typeof value;
  assert.equal(type, shape.type, place);
  if (shape.format === 'int64') assert.match(value, /^-?\d+$/, place);
  if (typeof value !== 'object') return;
  for (const [key, member] of Object.entries(value)) {
    const inner = shape.items ?? shape.properties?.[key] ?? shape.additionalProperties;
    assert(inner, `${place} has no field ${key}`);
    checkValue(file, inner, member, `${place}.${key}`);
  }
}

export function checkExchange(method, path, request, response) {
  if (!source) return;
  const [found] = files.flatMap((file) =>
    Object.entries(file.paths)
      .filter(([pattern]) => new RegExp(`^${pattern.replace(/\{.*?\}/g, '[^/]+')}$`).test(path))
      .map(([, operations]) => ({ file, operation: operations[method.toLowerCase()] }))
      .filter(({ operation }) => operation),
  );
  assert(found, `Agones defines no ${method} ${path}`);
  const body = found.operation.parameters?.find((parameter) => parameter.in === 'body');
  assert.equal(request === undefined, body === undefined, `the body of ${method} ${path}`);
  if (body) checkValue(found.file, body.schema, request, `${method} ${path}`);
  checkValue(found.file, found.operation.responses[200].schema, response, `the answer to ${path}`);
}
