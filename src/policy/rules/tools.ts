import { EvaluationError } from '@marcbachmann/cel-js';
import * as z from 'zod';
import { describeValue } from '../../core/faults.js';
import { idSchema } from '../../core/input.js';
import { isMapping } from '../../core/json.js';
import { type ArgumentField, EFFECTS, type ToolRule } from '../../core/rules/rule.js';
import type { ToolPolicy } from '../../core/tools/rules.js';
import { RuleError } from '../cel/rule-error.js';
import { type CelScope, type FieldTypes, labelFields, labelTypes, scopeOf } from '../cel/scope.js';
import { FACTS, UNTRIED, WORDS } from '../key-facts.js';
import { type Member, textSchema } from '../section.js';
import { checkFieldName } from '../sections/gates.js';
import { coerceArgument, readArguments } from './arguments.js';
import { allOf, readNamed, type Testable } from './lower.js';
import { oneOrMore, readList, TOOL_CONDITIONS, type ToolCase } from './tool-conditions.js';

const typeSchema = z.enum(['bool', 'int', 'double', 'string', 'list', 'map']);

const longFormSchema = z.strictObject({
  type: typeSchema.describe('The type of the argument.'),
  default: z.unknown().optional().describe('Without one, a call that lacks the argument is refused.'),
});

const decisionSchema = z.enum(EFFECTS);

const ruleSchema = z.strictObject({
  name: idSchema.describe('A name that no other tool rule has.').register(FACTS, WORDS),
  tool: oneOrMore.describe('A name, a pattern with *, or a list of them.'),
  args: z
    .record(z.string(), z.union([typeSchema, longFormSchema]))
    .nullish()
    .describe('The arguments that the rule reads. Each has a type, or a mapping with a type and a default.')
    .register(FACTS, { untried: UNTRIED.declarations }),
  ...Object.fromEntries(TOOL_CONDITIONS.flatMap(({ keys }) => Object.entries(keys))),
  decision: decisionSchema.describe('Deny beats ask, and ask beats allow.'),
  approvers: z
    .int()
    .min(1)
    .max(10)
    .optional()
    .describe('How many different operators must grant an ask, up to 10. Default: 1.'),
  message: textSchema.optional().describe('What the model and the operator are told.').register(FACTS, WORDS),
});

export const toolsSchema = z.strictObject({
  default: decisionSchema
    .optional()
    .describe('For a call that no rule applies to. Default: allow.')
    .register(FACTS, { noun: 'The decision for a tool call that no rule applies to', loosestFirst: EFFECTS }),
  rules: z.array(ruleSchema).nullish().describe('A rule applies when all of its conditions hold.'),
  audit_arguments: z
    .array(textSchema)
    .nullish()
    .describe('The arguments that the audit trail keeps, so that replay can judge rules on them.')
    .register(FACTS, {
      items: {
        added: ['other', 'The audit trail now keeps the argument {item}.'],
        removed: ['other', 'The audit trail no longer keeps the argument {item}.'],
      },
      ...WORDS,
    }),
});

function readArgument(name: string, member: Member): ArgumentField | undefined {
  checkFieldName(name, member);
  const long = isMapping(member.value) ? member.section(longFormSchema) : undefined;
  const type = long ? long.read('type') : member.read(typeSchema);
  const given = long?.member('default');
  if (!type || given?.value === undefined) return type && { name, type };
  const read = coerceArgument(given.value, type);
  if ('value' in read) return { name, type, default: read.value };
  given.fail('wrong_type', `must be ${read.expected}, but it is ${describeValue(given.value)}.`);
  return { name, type };
}

/** The library's message may quote an argument, so only its code is passed on. */
function explain(error: unknown): string {
  if (error instanceof RuleError) return error.message;
  const cause = error instanceof EvaluationError ? ` (${error.code.replaceAll('_', ' ')})` : '';
  return `its expression has no value for these arguments${cause}`;
}

function judgeOf(fields: readonly ArgumentField[], conditions: Testable<ToolCase>[]): ToolRule['judge'] {
  const judge = allOf(conditions, explain);
  return (inputs) => {
    const { call, labels, key, now } = inputs;
    try {
      const args = readArguments(fields, call.arguments);
      return judge({
        inputs,
        args,
        values: { args, labels: labelFields(labels), tool: call.name, key, now },
      });
    } catch (error) {
      return { applies: false, error: explain(error) };
    }
  };
}

export function readToolRule(member: Member, labels: readonly string[]): ToolRule | undefined {
  const rule = member.open(ruleSchema);
  if (!rule) return undefined;
  const [name, tools, effect] = [rule.read('name'), readList(rule.member('tool')), rule.read('decision')];
  const declared = rule
    .member('args')
    .entries()
    .map(([key, field]) => [key, readArgument(key, field)] as const);
  const types: FieldTypes = new Map(declared.map(([key, field]) => [key, field?.type ?? 'dyn']));
  const scope = (): CelScope =>
    scopeOf({ args: types, labels: labelTypes(labels) }, { tool: 'string', key: 'string', now: 'time' });

  const path = `tools.rules.${name}`;
  const soFar = { member, scope, path, tools: tools ?? [], effect: effect ?? 'deny' };
  const conditions: Testable<ToolCase>[] = [];
  for (const { keys, read } of TOOL_CONDITIONS) {
    if (Object.keys(keys).every((key) => member.child(key).value === undefined)) continue;
    const condition = read({ ...soFar, isSelective: conditions.length > 0 });
    if (condition) conditions.push(condition);
  }

  const [approvers, message] = [rule.read('approvers'), rule.read('message')?.trim()];
  if (approvers !== undefined && effect && effect !== 'ask')
    rule
      .member('approvers')
      .fail('invalid_value', `is only for decision: ask, and this rule's is ${effect}.`);
  if (name === undefined || !tools || !effect) return undefined;
  const args = declared.flatMap(([, field]) => field ?? []);
  return {
    subject: 'tool',
    name,
    path,
    at: member.at,
    tools,
    args,
    conditions,
    effect,
    approvers: approvers ?? 1,
    message,
    judge: judgeOf(args, conditions),
  };
}

export function readTools(member: Member, labels: readonly string[]): ToolPolicy {
  const section = member.section(toolsSchema);
  return {
    rules: readNamed(section.member('rules'), 'rule', (item) => readToolRule(item, labels)),
    tools: {
      default: section.read('default') ?? 'allow',
      audit_arguments: section.read('audit_arguments')?.map((name) => name.trim()) ?? [],
    },
  };
}
