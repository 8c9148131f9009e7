import * as z from 'zod';
import type { GateRule } from '../../core/rules/rule.js';
import type { CelScope } from '../cel/scope.js';
import { FACTS, WORDS } from '../key-facts.js';
import { conditionSchema, type Member, textSchema } from '../section.js';
import { allOf, readRequirement } from './lower.js';

export const gateRuleSchema = z.strictObject({
  code: textSchema.describe('The code of the failure.').register(FACTS, WORDS),
  when: conditionSchema.optional().describe('CEL for when the rule applies. Default: always.'),
  require: conditionSchema.describe('CEL for what must then hold.'),
  selector: textSchema
    .optional()
    .describe('The input to look at, reported as selector_path.')
    .register(FACTS, WORDS),
  message: textSchema
    .optional()
    .describe('What a person is told when the rule fails.')
    .register(FACTS, WORDS),
});

function spelledOut(rule: Member, code: string): string {
  const text = (key: string): string => String(rule.child(key).value).trim().replace(/\s+/g, ' ');
  return `The rule "${code}" requires ${text('require')}${rule.child('when').absent ? '' : ` when ${text('when')}`}.`;
}

export function readGateRule(member: Member, gate: string, scope: CelScope): GateRule | undefined {
  const rule = member.open(gateRuleSchema);
  if (!rule) return undefined;
  const code = rule.read('code');
  const conditions = readRequirement(member, scope);
  const [selector = null, message] = [rule.read('selector'), rule.read('message')];
  if (code === undefined || !conditions) return undefined;
  return {
    subject: 'run',
    group: gate,
    name: code,
    // Two rules may share a code.
    path: `gates.${gate}.rules[${member.at.at(-1)}]`,
    at: member.at,
    conditions,
    effect: 'deny',
    message: message ?? spelledOut(member, code),
    selector,
    judge: allOf(conditions),
  };
}
