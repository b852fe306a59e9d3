// The names that users' programs and scripts rely on. A release stores these as its `names.txt`.
import { readdirSync } from 'node:fs';

import { inTree, owning, readTree, Server } from '../fleet/harness.mjs';
import { command } from './programs.mjs';

const found = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);
const help = (...words) => command('.', ...words, '--help')[0].help;

/** A setting is a flag of `serve`, from which its key and its variable follow. */
function commandsAndFlags() {
  return found(help().split('Subcommands:')[1], /^ {2}(\w+)/gm).flatMap((name) =>
    [`command ${name}`, ...found(help(name), /^ {2}(?:-\w,)?(--[\w-]+)/gm).map((flag) => `flag ${name} ${flag}`)]);
}

/** Each key below a JSON schema, as `PREFIX.key`, and each value of an enumeration, as `PREFIX.key=value`. */
function members(prefix, { properties = {}, items, anyOf = [], enum: values = [] }) {
  return [
    ...Object.entries(properties).flatMap(([key, each]) => [`${prefix}.${key}`, ...members(`${prefix}.${key}`, each)]),
    ...(items ? [items] : anyOf).flatMap((each) => members(prefix, each)),
    ...values.map((value) => `${prefix}=${value}`),
  ];
}

/** Another test holds the readers of cars, tracks and scenes to these files. */
function fileKeys() {
  return readdirSync(inTree('schemas')).flatMap((file) => {
    const schema = JSON.parse(readTree(`schemas/${file}`));
    return Object.entries({ [file.split('.')[0]]: schema, ...schema.$defs })
      .flatMap(([name, below]) => members(`key ${name}`, below));
  });
}

/** Another test holds the server to this file. */
function routesAndFields() {
  const { paths, components } = JSON.parse(readTree('docs/openapi.json'));
  const methods = (path) => Object.keys(paths[path]).filter((key) => key !== 'parameters');
  return [
    ...Object.keys(paths).flatMap((path) => methods(path).map((method) => `route ${method.toUpperCase()} ${path}`)),
    ...Object.entries(components.schemas).flatMap(([name, schema]) => members(`field ${name}`, schema)),
  ];
}

const metricsAndLabels = () => owning(async (owner) => {
  const server = await Server.start(owner);
  const page = await (await server.call('GET', '/metrics')).text();
  // A query names a label's value too. Only the build's own values, and the buckets' edges, may change.
  const labels = [...page.matchAll(/^(\w+)\{(.*)\}/gm)].flatMap(([, name, pairs]) =>
    found(pairs, name === 'pitwall_build_info' ? /(\w+)="/g : /(\w+="[^"]*")/g)
      .filter((label) => !label.startsWith('le=')).map((label) => `label ${name} ${label}`));
  return [...found(page, /^# TYPE (.*)$/gm).map((nameAndType) => `metric ${nameAndType}`), ...labels];
});

function headers() {
  return ['sim', 'protocol', 'client', 'client/c'].flatMap((layer) => {
    const folder = `pitwall/${layer.split('/').at(-1)}`;
    return readdirSync(inTree(`${layer}/include/${folder}`)).map((name) => `header ${folder}/${name}`);
  });
}

function packageExports() {
  const listed = found(readTree('client/web/src/index.ts'), /^export (?:type )?\{(.*?)\}/gms);
  return [
    ...listed.flatMap((names) => found(names, /(\w+)/g)),
    ...found(readTree('client/web/src/types.ts'), /^export \w+ (\w+)/gm),
  ].map((name) => `export ${name}`);
}

export async function publicNames() {
  return new Set([...commandsAndFlags(), ...fileKeys(), ...routesAndFields(), ...await metricsAndLabels(),
    ...headers(), ...packageExports()].sort());
}
