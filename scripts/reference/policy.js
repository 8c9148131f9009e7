import { policyJsonSchema } from '../../dist/policy/schema.js';
import { code, either, inBrackets } from './markdown.js';

/** A schema, its alternatives, and those of the entries of a list or a mapping. */
function formsOf(schema) {
  const entries = [schema.items, schema.additionalProperties].filter((entry) => typeof entry === 'object');
  return [schema, ...[...(schema.anyOf ?? []), ...entries].flatMap(formsOf)];
}

function shapeOf(schema) {
  const form = formsOf(schema).find(({ type }) => type && type !== 'null');
  if (form?.type === 'array') return 'a list';
  return typeof form?.additionalProperties === 'object' ? 'a mapping by name' : undefined;
}

/** What follows a key's name: what its description leaves unsaid, and then the description. */
function meaningOf(schema, required) {
  const choices = new Set(formsOf(schema).flatMap((form) => form.enum ?? []));
  const details = inBrackets([
    required && 'required',
    shapeOf(schema),
    choices.size > 0 && either([...choices].map(code)),
    schema.default !== undefined && `default ${code(schema.default)}`,
  ]);
  return schema.description ? `${details}: ${schema.description}` : details;
}

/** The keys inside `schema` as a nested list. Keys that mean the same share a line, and none is `described` twice. */
function keysOf(schema, described) {
  const { properties = {}, required = [] } = formsOf(schema).find((form) => form.properties) ?? {};
  const byMeaning = new Map();
  for (const [name, member] of Object.entries(properties)) {
    const meaning = meaningOf(member, required.includes(name));
    const repeated = described.has(name + meaning);
    described.add(name + meaning);
    const text = repeated ? ': As above.' : [meaning, ...keysOf(member, described)].join('\n');
    byMeaning.set(text, [...(byMeaning.get(text) ?? []), code(name)]);
  }
  return [...byMeaning].map(([text, names]) => `- ${names.join(', ')}${text.replaceAll('\n', '\n  ')}`);
}

export function policyReference() {
  return Object.entries(policyJsonSchema().properties).flatMap(([name, schema]) => {
    const shape = shapeOf(schema);
    const keys = keysOf(schema, new Set());
    const introduction = shape ? `${schema.description} This is ${shape}.` : schema.description;
    return [`## ${name}`, introduction, ...(keys.length > 0 ? [keys.join('\n')] : [])];
  });
}
