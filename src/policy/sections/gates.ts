import * as z from 'zod';
import { describeValue } from '../../core/faults.js';
import type { Expression, Gate, GateRule, InputField, InputType } from '../../core/gates/gate.js';
import { coerce } from '../../core/gates/inputs.js';
import { isMapping, type Json } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { CALL_KINDS, checkGuardrails, type Guardrails } from '../../core/plans/guardrails.js';
import { compile } from '../cel/compile.js';
import { ANY_JSON, CONDITION, COUNT, DOLLARS, NAMES, NUMBER, type ResultType } from '../cel/results.js';
import { type CelScope, createScope } from '../cel/scope.js';
import { conditionSchema, type Member, textSchema } from '../section.js';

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

export interface DeclaredFields {
  /** By lower-case name. */
  readonly fields: Map<string, InputField>;
  /** By name. A field with a fault is here too, so that the rules which read it report no second fault. */
  readonly types: Map<string, InputType | 'dyn'>;
}

export function readFields(section: Member): DeclaredFields {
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

const GRANT_TYPES = {
  max_steps: COUNT,
  max_tool_calls: COUNT,
  max_cost: DOLLARS,
  max_seconds: NUMBER,
  max_repeats: COUNT,
  max_cycles: COUNT,
  repeat_exempt: NAMES,
  required_confirmations: NAMES,
} satisfies Record<Exclude<keyof Guardrails, 'call_caps'>, ResultType<Json>>;

function grantSchema(resultType: ResultType<Json>): z.ZodType {
  const literal = resultType === NAMES ? z.array(z.string()) : z.number();
  return z
    .union([z.string(), literal])
    .optional()
    .describe(`CEL, or a literal, for ${resultType.description}.`);
}

const capsSchema = z.strictObject(Object.fromEntries(CALL_KINDS.map((kind) => [kind, grantSchema(COUNT)])));

export const grantsSchema = z.strictObject({
  ...Object.fromEntries(
    Object.entries(GRANT_TYPES).map(([key, resultType]) => [key, grantSchema(resultType)]),
  ),
  call_caps: capsSchema.nullish().describe('Calls that the plan may make, by kind.'),
});

export function readGrants(member: Member, scope: CelScope, limits: Limits): Map<string, Expression<Json>> {
  const caps = member.section(grantsSchema).member('call_caps');
  caps.section(capsSchema);
  const grants = new Map<string, Expression<Json>>();

  /** Returns the value of a grant that reads no input, which can be checked now. */
  const add = (path: string, grant: Member, resultType: ResultType<Json>): Json | undefined => {
    const expression = grant.value === undefined ? undefined : compile(grant, scope, resultType);
    if (expression) grants.set(path, expression);
    return expression?.reads.length === 0 ? expression.evaluate({}) : undefined;
  };
  const constants = {
    ...Object.fromEntries(
      Object.entries(GRANT_TYPES).map(([key, resultType]) => [key, add(key, member.child(key), resultType)]),
    ),
    call_caps: Object.fromEntries(
      CALL_KINDS.map((kind) => [kind, add(`call_caps.${kind}`, caps.child(kind), COUNT)]),
    ),
  };
  member.take(checkGuardrails(constants, member.at, limits));
  return grants;
}

const ruleSchema = z.strictObject({
  code: textSchema.describe('The code of the failure.'),
  when: conditionSchema.optional().describe('CEL: when the rule applies. Default: always.'),
  require: conditionSchema.describe('CEL: what must then hold.'),
  selector: textSchema.optional().describe('The input to look at, reported as selector_path.'),
  message: textSchema.optional().describe('What a person is told when the rule fails.'),
});

export const gateSchema = z.strictObject({
  settings: fieldsSchema.describe('The settings that the rules read. Others are ignored.'),
  request: fieldsSchema.describe('The keys of a request. Others are refused.'),
  rules: z.array(ruleSchema).nullish().describe('A rule fails when `when` holds and `require` does not.'),
  summary: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]))
    .nullish()
    .describe('CEL for each value of the budget_summary.'),
  grants: grantsSchema.nullish().describe('The guardrails of the plan that this gate starts.'),
});

function readRule(member: Member, scope: CelScope): GateRule | undefined {
  const rule = member.open(ruleSchema);
  if (!rule) return undefined;
  const [condition, requirement] = [rule.member('when'), rule.member('require')];
  const code = rule.read('code');
  const when = condition.value === undefined ? undefined : compile(condition, scope, CONDITION);
  const require = compile(requirement, scope, CONDITION);
  const selector = rule.read('selector') ?? null;
  const message = rule.read('message');
  if (code === undefined || !require) return undefined;
  const source = ({ value }: Member): string => String(value).trim().replace(/\s+/g, ' ');
  const spelledOut = `The rule "${code}" requires ${source(requirement)}${when ? ` when ${source(condition)}` : ''}.`;
  return { code, when, require, selector, message: message ?? spelledOut };
}

function readGate(name: string, member: Member, limits: Limits): Gate | undefined {
  member.checkName();
  const gate = member.open(gateSchema);
  if (!gate) return undefined;
  const settings = readFields(gate.member('settings'));
  const request = readFields(gate.member('request'));
  const scope = createScope({ settings: settings.types, request: request.types });
  const rules = gate
    .member('rules')
    .items()
    .flatMap((item) => readRule(item, scope) ?? []);
  const summary = new Map<string, Expression<Json>>();
  for (const [key, value] of gate.member('summary').entries()) {
    const expression = compile(value, scope, ANY_JSON);
    if (expression) summary.set(key, expression);
  }
  const grants = readGrants(gate.member('grants'), scope, limits);
  return { name, settings: settings.fields, request: request.fields, rules, summary, grants };
}

export function readGates(section: Member, limits: Limits): Map<string, Gate> {
  const gates = new Map<string, Gate>();
  for (const [name, member] of section.entries()) {
    const gate = readGate(name, member, limits);
    if (gate) gates.set(name, gate);
  }
  return gates;
}
