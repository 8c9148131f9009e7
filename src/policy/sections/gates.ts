import * as z from 'zod';
import type { Expression, Gate, GateRule } from '../../core/gates/gate.js';
import type { Json } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { compile } from '../cel/compile.js';
import { ANY_JSON, CONDITION } from '../cel/results.js';
import { type CelScope, createScope } from '../cel/scope.js';
import { conditionSchema, type Member, textSchema } from '../section.js';
import { fieldsSchema, readFields } from './gate-fields.js';
import { grantsSchema, readGrants } from './gate-grants.js';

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
