import * as z from 'zod';
import { describeValue } from '../../core/faults.js';
import { coerce } from '../../core/gates/inputs.js';
import type { InputField, InputType } from '../../core/gates/gate.js';
import { isMapping } from '../../core/json.js';
import type { Member } from '../section.js';

const typeSchema = z.enum(['bool', 'int', 'double', 'string']);

const longFormSchema = z.strictObject({
  type: typeSchema.describe('The type of the input.'),
  default: z
    .union([z.boolean(), z.number(), z.string()])
    .optional()
    .describe('Without one, the input is required.'),
});

export const fieldsSchema = z.record(z.string(), z.union([typeSchema, longFormSchema])).nullish();

const IDENTIFIER = /^(?!(?:true|false|null|in)$)[A-Za-z_]\w*$/;

function readField(name: string, member: Member): InputField | undefined {
  if (!isMapping(member.value)) {
    const type = member.read(typeSchema);
    return type && { name, type };
  }
  const field = member.section(longFormSchema);
  const type = field.read('type');
  const given = field.member('default');
  if (!type || given.value === undefined) return type && { name, type };
  const value = coerce(given.value, type);
  if (typeof value !== 'object') return { name, type, default: value };
  given.fail('wrong_type', `must be ${value.expected}, but it is ${describeValue(given.value)}.`);
  return { name, type };
}

export interface DeclaredFields {
  /** By lower-case name. */
  readonly fields: Map<string, InputField>;
  /** By name. A field with a fault is here too, so that the rules which read it report no second fault. */
  readonly types: Map<string, InputType | 'dyn'>;
}

export function readFields(section: Member): DeclaredFields {
  const declared: DeclaredFields = { fields: new Map(), types: new Map() };
  for (const [name, member] of section.entries()) {
    if (!IDENTIFIER.test(name)) {
      member.fail(
        'invalid_name',
        'has a name that a rule cannot use. Use letters, digits and _, with no digit first, and not true, false, null or in.',
      );
    }
    const twin = declared.fields.get(name.toLowerCase());
    if (twin)
      member.fail(
        'duplicate_name',
        `differs from ${twin.name} only in letter case, which inputs ignore. Rename one.`,
      );
    const field = readField(name, member);
    if (field) declared.fields.set(name.toLowerCase(), field);
    declared.types.set(name, field?.type ?? 'dyn');
  }
  return declared;
}
