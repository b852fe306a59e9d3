// Holds a FlatBuffers schema to an earlier one. `flatc --conform` would pass a last field or value
// that is gone, a struct that has grown, a new field that is required, and another identifier.

/** The members of each declaration, by its kind and name, as in `table Hello`. */
function declarationsIn(schema) {
  const code = schema.replace(/\/\/.*/g, '').replace(/\s+/g, ' ');
  const pattern = /((?:table|struct|enum|union) [^{]*?) ?\{(.*?)\}|(?:root_type|file_identifier) .*?;/g;
  return new Map([...code.matchAll(pattern)].map(([whole, name = whole, body = '']) =>
    [name, body.split(/[;,]/).map((member) => member.trim()).filter(Boolean)]));
}

/** The declarations of `earlier` that `later` does more to than add optional members at the end. */
export function brokenDeclarations(earlier, later) {
  const present = declarationsIn(later);
  return [...declarationsIn(earlier)].filter(([name, members]) => {
    const now = present.get(name);
    if (!now || members.some((member, at) => now[at] !== member)) return true;
    return now.slice(members.length).some((added) => name.startsWith('struct') || added.includes('required'));
  }).map(([name]) => name);
}
