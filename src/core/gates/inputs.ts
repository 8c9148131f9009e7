import { describeValue } from '../faults.js';
import { isMapping } from '../json.js';
import { suggestion } from '../suggest.js';
import { coerce } from './coerce.js';
import type { Gate, GateFailure, InputField, InputSection, InputValue } from './gate.js';

const NOUN = { settings: 'setting', request: 'request key' } as const;

/** Reads one section of a gate's inputs, adding a failure for each that is missing, mistyped or unknown. */
export function readInputs(
  gate: Gate,
  section: InputSection,
  given: unknown,
  failures: GateFailure[],
): Map<string, InputValue> {
  const fields = gate[section];
  const values = new Map<string, InputValue>();
  const fail = (code: string, name: string, predicate: string): void => {
    failures.push({ code, message: `The ${NOUN[section]} "${name}" ${predicate}`, selector_path: name });
  };

  const mapping = given ?? {};
  if (!isMapping(mapping)) {
    const message = `The ${section} must be a mapping of names to values, not ${describeValue(given)}.`;
    failures.push({ code: 'input_invalid', message, selector_path: section });
    return values;
  }

  const invalid = new Set<InputField>();
  for (const key of Object.keys(mapping)) {
    const field = fields.get(key) ?? fields.get(key.toLowerCase());
    if (!field) {
      // A settings file serves other programs too; a request is for this gate alone.
      if (section === 'settings') continue;
      const declared = [...fields.values()].map(({ name }) => name);
      fail('input_unknown', key, `is not declared by the gate "${gate.name}".${suggestion(key, declared)}`);
      continue;
    }
    const raw = mapping[key];
    if (raw === undefined || invalid.has(field)) continue;
    const value = coerce(raw, field.type);
    const earlier = values.get(field.name);
    if (typeof value !== 'object' && (earlier === undefined || earlier === value)) {
      values.set(field.name, value);
      continue;
    }
    const problem =
      typeof value === 'object'
        ? `must be ${value.expected}, but it is ${describeValue(raw)}.`
        : `is given twice in different letter case, with different values. Keep one of them.`;
    fail('input_invalid', field.name, problem);
    invalid.add(field);
    values.delete(field.name);
  }

  if (values.size === fields.size) return values;
  for (const field of fields.values()) {
    if (values.has(field.name) || invalid.has(field)) continue;
    if (field.default !== undefined) values.set(field.name, field.default);
    else
      fail(
        'input_missing',
        field.name,
        `is missing. Add it to the ${section}, as a value of type ${field.type}.`,
      );
  }
  return values;
}
