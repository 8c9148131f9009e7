import * as z from 'zod';
import { describeValue } from '../../core/faults.js';
import { idSchema } from '../../core/input.js';
import { isMapping } from '../../core/json.js';
import { type ArgumentField, type ArgumentType, coerceArgument } from '../../core/tools/arguments.js';
import type { CommandPattern } from '../../core/tools/commands.js';
import { spellingsOf } from '../../core/tools/names.js';
import { ruleNames, TOOL_DECISIONS, type ToolPolicy, type ToolRule } from '../../core/tools/rules.js';
import { CONDITION, type ResultType } from '../cel/results.js';
import { compileForRule, createToolScope } from '../cel/tool-conditions.js';
import { memo } from '../memo.js';
import { conditionSchema, type Member, textSchema } from '../section.js';
import { parseCommand } from '../shell.js';
import { checkFieldName } from './gates.js';

const typeSchema = z.enum(['bool', 'int', 'double', 'string', 'list', 'map']);

const longFormSchema = z.strictObject({
  type: typeSchema.describe('The type of the argument.'),
  default: z.unknown().optional().describe('Without one, a call that lacks the argument is refused.'),
});

const oneOrMore = z.union([textSchema, z.array(textSchema).min(1)], {
  error: 'must be text, or a list of texts',
});
const decisionSchema = z.enum(TOOL_DECISIONS);

const ruleSchema = z.strictObject({
  name: idSchema.describe('A name that no other tool rule has.'),
  tool: oneOrMore.describe('A name, a pattern with *, or a list of them.'),
  args: z
    .record(z.string(), z.union([typeSchema, longFormSchema]))
    .nullish()
    .describe('The arguments that the rule reads, with their types.'),
  when: conditionSchema.optional().describe('CEL over args, tool, labels, key and now.'),
  after: oneOrMore.optional().describe("Applies once one of these tools was allowed in the plan's tree."),
  runs: oneOrMore.optional().describe('Applies to these shell commands, in the argument command or cmd.'),
  more_than: z
    .int()
    .min(0)
    .optional()
    .describe("Applies once this many such calls were allowed in the plan's tree."),
  per: textSchema.optional().describe('CEL: more_than counts for each value of this, across all plans.'),
  decision: decisionSchema.describe('Deny beats ask, and ask beats allow.'),
  approvers: z.int().min(1).max(10).optional().describe('How many different operators must grant an ask.'),
  message: textSchema.optional().describe('What the model and the operator are told.'),
});

export const toolsSchema = z.strictObject({
  default: decisionSchema.optional().describe('For a call that no rule applies to. Default: allow.'),
  rules: z.array(ruleSchema).nullish().describe('A rule applies when all of its conditions hold.'),
  audit_arguments: z
    .array(textSchema)
    .nullish()
    .describe('The arguments that the audit trail keeps, so that replay can judge rules on them.'),
});

const COUNTED_VALUE: ResultType<string> = {
  description: 'text, a number, or a list of texts',
  types: /^(?:string|int|double|bool|list<string>)$/,
  convert(value) {
    const parts: unknown[] = [value].flat();
    if (parts.some((part) => typeof part === 'object'))
      throw new TypeError('its value is not text or a number');
    return JSON.stringify(parts.map(String));
  },
};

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

function readCommand(text: string, member: Member): CommandPattern | undefined {
  const { commands, hasSideEffects } = parseCommand(text);
  // A wrapper such as sudo comes after the command that it starts.
  const { program, words = [] } = commands.at(-1) ?? {};
  const plain = words.filter((word) => typeof word === 'string');
  if (program && plain.length === words.length && !hasSideEffects && !/[|&;\n]/.test(text))
    return [program, ...plain];
  return member.fail(
    'invalid_value',
    `has "${text}", which is not one program and its words. Write it like "git push --force", with no pipe, variable or *: other words may follow them anyway.`,
  );
}

const listOf = (given: string | string[] | undefined): string[] | undefined =>
  given === undefined ? undefined : [given].flat().map((text) => text.trim());

function readRule(member: Member, labels: readonly string[]): ToolRule | undefined {
  const rule = member.open(ruleSchema);
  if (!rule) return undefined;
  const [name, tools, decision] = [rule.read('name'), listOf(rule.read('tool')), rule.read('decision')];
  const declared = rule
    .member('args')
    .entries()
    .map(([key, field]) => [key, readArgument(key, field)] as const);
  const types = new Map<string, ArgumentType | 'dyn'>(
    declared.map(([key, field]) => [key, field?.type ?? 'dyn']),
  );
  const has = (key: 'when' | 'per' | 'more_than'): boolean => rule.member(key).value !== undefined;
  const scope = has('when') || has('per') ? createToolScope(types, labels) : undefined;
  const approvers = rule.read('approvers');
  const conditions = {
    when: scope && has('when') ? compileForRule(rule.member('when'), scope, CONDITION) : undefined,
    per: scope && rule.read('per') ? compileForRule(rule.member('per'), scope, COUNTED_VALUE) : undefined,
    after: listOf(rule.read('after')),
    runs: listOf(rule.read('runs'))?.flatMap((text) => [readCommand(text, rule.member('runs')) ?? []]),
    more_than: rule.read('more_than'),
  };
  const message = rule.read('message')?.trim();
  if (has('per') && !has('more_than'))
    rule
      .member('per')
      .fail('invalid_value', 'counts nothing by itself. Add more_than, such as more_than: 1.');
  if (approvers !== undefined && decision && decision !== 'ask')
    rule
      .member('approvers')
      .fail('invalid_value', `is only for decision: ask, and this rule's is ${decision}.`);
  if (name === undefined || !tools || !decision) return undefined;
  const args = declared.flatMap(([, field]) => field ?? []);
  return {
    name,
    path: `tools.rules.${name}`,
    tools,
    args,
    ...conditions,
    decision,
    approvers: approvers ?? 1,
    message,
  };
}

const NAMES_REMEMBERED = 1000;

/** Finds a call's rules without going through those of other tools. */
function indexRules(rules: readonly ToolRule[]): ToolPolicy['rulesFor'] {
  if (rules.length === 0) return () => rules;
  const byName = new Map<string, ToolRule[]>();
  for (const rule of rules) {
    for (const name of rule.tools) {
      const key = name.includes('*') ? '*' : name.toLowerCase();
      byName.set(key, [...(byName.get(key) ?? []), rule]);
    }
  }
  const found = memo<readonly ToolRule[]>(NAMES_REMEMBERED);
  return (tool) =>
    found(JSON.stringify([tool.name, tool.aliases, tool.toolset]), () =>
      [...new Set(['*', ...spellingsOf(tool)].flatMap((key) => byName.get(key) ?? []))]
        .filter((rule) => ruleNames(rule, rule.tools, tool))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    );
}

export function readTools(member: Member, labels: readonly string[]): ToolPolicy {
  const section = member.section(toolsSchema);
  const rules = new Map<string, ToolRule>();
  for (const item of section.member('rules').items()) {
    const rule = readRule(item, labels);
    if (!rule) continue;
    if (rules.has(rule.name))
      item.child('name').fail('duplicate_name', `is "${rule.name}", like an earlier rule. Rename one.`);
    rules.set(rule.name, rule);
  }
  return {
    default: section.read('default') ?? 'allow',
    rules: [...rules.values()],
    audit_arguments: listOf(section.read('audit_arguments') ?? undefined) ?? [],
    rulesFor: indexRules([...rules.values()]),
    parseCommand,
  };
}
