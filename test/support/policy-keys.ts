import { policyJsonSchema } from '../../src/policy/schema.js';

function keysUnder(schema, at: string[]): string[] {
  const inner = [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, value]) => keysUnder(value, [...at, key])),
    ...(typeof schema.additionalProperties === 'object'
      ? keysUnder(schema.additionalProperties, [...at, '*'])
      : []),
    // A list of plain values is one key.
    ...(schema.items
      ? keysUnder(schema.items, [...at, '*']).filter((key) => key !== [...at, '*'].join('.'))
      : []),
    ...(schema.anyOf ?? []).flatMap((option) => keysUnder(option, at)).filter((key) => key !== at.join('.')),
  ];
  return inner.length > 0 ? inner : [at.join('.')];
}

/** Every key of the policy's schema that holds a value, with `*` for a name or an index: `models.*.provider`. */
export const POLICY_KEYS = [...new Set(keysUnder(policyJsonSchema(), []))];
