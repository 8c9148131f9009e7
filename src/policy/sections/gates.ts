import * as z from 'zod';
import { describeValue } from '../../core/faults.js';
import type { Expression, Gate, InputField, InputType } from '../../core/gates/gate.js';
import { coerce, NO_INPUTS } from '../../core/gates/inputs.js';
import { nestedGrants } from '../../core/gates/preflight.js';
import { isMapping, type Json } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { CALL_KINDS, checkGuardrails, PLAN_LIMITS } from '../../core/plans/guardrails.js';
import type { GateRule } from '../../core/rules/rule.js';
import { compile } from '../cel/compile.js';
import { ANY_JSON, COUNT, DOLLARS, NAMES, NUMBER, type ResultType } from '../cel/results.js';
import { type CelScope, type FieldTypes, scopeOf } from '../cel/scope.js';
import { gateRuleSchema, readGateRule } from '../rules/gates.js';
import { COMES_AND_GOES, FACTS, UNTRIED, WORDS } from '../key-facts.js';
import type { Member } from '../section.js';

const typeSchema = z.enum(['bool', 'int', 'double', 'string']);

const longFormSchema = z.strictObject({
  type: typeSchema
    .describe('The type of the input.')
    .register(FACTS, { noun: 'The type of the input {3} of the gate {1}' }),
  default: z
    .union([z.boolean(), z.number(), z.string()])
    .optional()
    .describe('Without one, the input is required.')
    .register(FACTS, { noun: 'The default of the input {3} of the gate {1}', untried: undefined }),
});

const fieldsSchema = z
  .record(
    z.string(),
    z.union([typeSchema, longFormSchema]).register(FACTS, {
      noun: 'The input {3} of the gate {1}',
      entry: COMES_AND_GOES,
      untried: UNTRIED.declarations,
    }),
  )
  .nullish();

const IDENTIFIER = /^(?!(?:true|false|null|in)$)[A-Za-z_]\w*$/;

export function checkFieldName(name: string, member: Member): void {
  if (IDENTIFIER.test(name)) return;
  member.fail(
    'invalid_name',
    'has a name that a rule cannot use. Use letters, digits and _, with no digit first, and not true, false, null or in.',
  );
}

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

interface DeclaredFields {
  /** By lower-case name. */
  readonly fields: Map<string, InputField>;
  /** By name. A field with a fault is here too, so that the rules which read it report no second fault. */
  readonly types: Map<string, InputType | 'dyn'>;
}

function readFields(section: Member): DeclaredFields {
  const declared: DeclaredFields = { fields: new Map(), types: new Map() };
  for (const [name, member] of section.entries()) {
    checkFieldName(name, member);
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

const TYPE_OF_UNIT = { count: COUNT, dollars: DOLLARS, seconds: NUMBER };

/** By the guardrail's path, such as `call_caps.image`. */
const GRANT_TYPES = new Map<string, ResultType<Json>>([
  ...PLAN_LIMITS.map(({ key, unit }) => [key, TYPE_OF_UNIT[unit]] as const),
  ['repeat_exempt', NAMES],
  ['required_confirmations', NAMES],
]);

function grantSchema(resultType: ResultType<Json>): z.ZodType {
  const literal = resultType === NAMES ? z.array(z.string()) : z.number();
  return z
    .union([z.string(), literal])
    .optional()
    .describe(`CEL, or a literal, for ${resultType.description}.`);
}

const capsSchema = z.strictObject(Object.fromEntries(CALL_KINDS.map((kind) => [kind, grantSchema(COUNT)])));

const grantsSchema = z.strictObject({
  ...Object.fromEntries(
    [...GRANT_TYPES].flatMap(([key, type]) => (key.includes('.') ? [] : [[key, grantSchema(type)]])),
  ),
  call_caps: capsSchema.nullish().describe('Calls that the plan may make, by kind.'),
});

function readGrants(member: Member, scope: CelScope, limits: Limits): Map<string, Expression<Json>> {
  member.section(grantsSchema).member('call_caps').section(capsSchema);
  const grants = new Map<string, Expression<Json>>();
  for (const [path, resultType] of GRANT_TYPES) {
    const grant = path.split('.').reduce((parent, key) => parent.child(key), member);
    const expression = grant.value === undefined ? undefined : compile(grant, scope, resultType);
    if (expression) grants.set(path, expression);
  }
  // A grant that reads no input can be checked now.
  const constants = [...grants].filter(([, { reads }]) => reads.length === 0);
  const values = constants.map(([path, { evaluate }]) => [path, evaluate(NO_INPUTS)] as const);
  member.take(checkGuardrails(nestedGrants(values), member.at, limits));
  return grants;
}

export const gateSchema = z.strictObject({
  settings: fieldsSchema.describe(
    'The settings that the rules read. Each has a type, or a mapping with a type and a default. Others are ignored.',
  ),
  request: fieldsSchema.describe('The keys of a request. Others are refused.'),
  rules: z.array(gateRuleSchema).nullish().describe('A rule fails when `when` holds and `require` does not.'),
  summary: z
    .record(
      z.string(),
      z
        .union([z.string(), z.number(), z.boolean(), z.array(z.string())])
        .register(FACTS, { ...WORDS, noun: 'The value {3} in the summary of the gate {1}' }),
    )
    .nullish()
    .describe('CEL for each value of the budget_summary.'),
  grants: grantsSchema.nullish().describe('The guardrails of the plan that this gate starts.'),
});

export const scopeOfGate = ({ settings, request }: Gate): CelScope => {
  const types = (fields: Gate['settings']): FieldTypes =>
    new Map([...fields.values()].map(({ name, type }) => [name, type]));
  return scopeOf({ settings: types(settings), request: types(request) });
};

function readGate(
  name: string,
  member: Member,
  limits: Limits,
): { gate: Gate; rules: GateRule[] } | undefined {
  member.checkName();
  const gate = member.open(gateSchema);
  if (!gate) return undefined;
  const settings = readFields(gate.member('settings'));
  const request = readFields(gate.member('request'));
  const scope = scopeOf({ settings: settings.types, request: request.types });
  const rules = gate
    .member('rules')
    .items()
    .flatMap((item) => readGateRule(item, name, scope) ?? []);
  const summary = new Map<string, Expression<Json>>();
  for (const [key, value] of gate.member('summary').entries()) {
    const expression = compile(value, scope, ANY_JSON);
    if (expression) summary.set(key, expression);
  }
  const grants = readGrants(gate.member('grants'), scope, limits);
  return { gate: { name, settings: settings.fields, request: request.fields, summary, grants }, rules };
}

export function readGates(section: Member, limits: Limits): { gates: Map<string, Gate>; rules: GateRule[] } {
  const read = section.entries().flatMap(([name, member]) => readGate(name, member, limits) ?? []);
  return {
    gates: new Map(read.map(({ gate }) => [gate.name, gate])),
    rules: read.flatMap(({ rules }) => rules),
  };
}
