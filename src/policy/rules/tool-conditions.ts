// The conditions of a tool rule. Each entry has its keys, and says how they are read, tested, worded and weakened.
import * as z from 'zod';
import { fingerprintOf } from '../../core/hash.js';
import type { Json } from '../../core/json.js';
import type { ArgumentValue, Edit, ToolInputs, ToolRule } from '../../core/rules/rule.js';
import type { DeclaredTool } from '../../core/tools/declared.js';
import { furtherCalls, type ToolHistory } from '../../core/tools/history.js';
import { spellingsMatching } from '../../core/tools/names.js';
import { takesName } from '../../core/tools/rules.js';
import { compile } from '../cel/compile.js';
import { COUNTED_VALUE } from '../cel/results.js';
import type { Bindings, CelScope } from '../cel/scope.js';
import { checkToolNames, toolsNamed } from '../declared/names.js';
import { conditionSchema, type Member, textSchema } from '../section.js';
import { mayRun, runsOnly } from '../shell/commands.js';
import { COMMAND_ARGUMENTS, lineFor, lineOf, readCommand } from '../shell/lines.js';
import { readExpression, type Testable } from './lower.js';

/** What a condition is tested on. */
export interface ToolCase {
  readonly inputs: ToolInputs;
  /** The arguments that the rule declares. */
  readonly args: ReadonlyMap<string, ArgumentValue>;
  /** The variables of CEL. */
  readonly values: Bindings;
}

/** The rule that a condition is part of. */
export interface RuleSoFar extends Pick<ToolRule, 'path' | 'tools' | 'effect'> {
  readonly member: Member;
  readonly scope: () => CelScope;
  readonly declared: readonly DeclaredTool[] | null;
  /** Whether a condition that is tested earlier may leave out some calls. */
  readonly isSelective: boolean;
}

interface ToolCondition {
  readonly keys: Readonly<Record<string, z.ZodType>>;
  /** Called for a rule that has one of the keys. It gives nothing if they have a fault. */
  readonly read: (rule: RuleSoFar) => Testable<ToolCase> | undefined;
}

// Besides what CEL reads, a sample of a tool call has these.
export const EARLIER_TOOL = 'the earlier tool';
export const EARLIER_CALLS = 'the earlier calls';
export const IN_ANOTHER_PLAN = 'in another plan';

export const oneOrMore = z.union([textSchema, z.array(textSchema).min(1)], {
  error: 'must be text, or a list of texts',
});

export function readList(member: Member): string[] | undefined {
  const given = member.read(oneOrMore);
  return given === undefined ? undefined : [given].flat().map((text) => text.trim());
}

export const inOneSpelling = (items: readonly string[]): string[] => [...new Set(items)].sort();

/** Takes each item in turn out of a list that has several. */
export function withoutEach(key: string, items: readonly string[]): Edit[] {
  if (items.length < 2) return [];
  return items.map((item, index) => ({ at: [key, index], change: `removed ${JSON.stringify(item)}` }));
}

const when: ToolCondition = {
  keys: { when: conditionSchema.optional().describe('CEL over args, tool, labels, key and now.') },
  read({ member, scope, tools, effect }) {
    const condition = readExpression(member.child('when'), scope());
    if (!condition) return undefined;
    // An ask or a deny takes any spelling of a name, so its condition must too.
    const takesAnySpelling = effect !== 'allow' && condition.reads.includes('tool');
    return {
      ...condition,
      test: ({ inputs, values }) =>
        takesAnySpelling && values.tool !== undefined
          ? spellingsMatching(tools, inputs.call).some((tool) => condition.test({ ...values, tool }))
          : condition.test(values),
    };
  },
};

const runs: ToolCondition = {
  keys: {
    runs: oneOrMore.optional().describe('Applies to these shell commands, in the argument command or cmd.'),
  },
  read({ member, effect, tools, declared }) {
    const texts = readList(member.child('runs'));
    if (!texts) return undefined;
    const named = toolsNamed(declared, tools, effect);
    if (
      named.length > 0 &&
      !named.some((tool) => COMMAND_ARGUMENTS.some((name) => tool.arguments.field(name)))
    )
      member
        .child('runs')
        .fail(
          'unknown_argument',
          "has no command to read, since the rule's tools have no argument command or cmd.",
        );
    const patterns = texts.map((text) => readCommand(text, member.child('runs')) ?? []);
    const commands = patterns.map(lineFor);
    const matches = effect === 'allow' ? runsOnly : mayRun;
    return {
      written: { runs: inOneSpelling(commands) },
      expressions: [],
      reads: ['args.command'],
      test: ({ inputs, args }) => matches(patterns, lineOf(inputs.call.arguments, args)),
      shorthand: {
        words: `it runs ${commands.map((command) => `"${command}"`).join(' or ')}`,
        narrowings: withoutEach('runs', texts),
        samples: { 'args.command': [...commands, 'true', undefined] },
        anyArgument: COMMAND_ARGUMENTS,
        // One line can run several commands, so the samples prove something only if one list holds the other.
        isComparableTo(other) {
          const others = other?.written.runs as readonly Json[] | undefined;
          const holds = (all: readonly Json[], part: readonly Json[]): boolean =>
            part.every((command) => all.includes(command));
          return others !== undefined && (holds(commands, others) || holds(others, commands));
        },
      },
    };
  },
};

const after: ToolCondition = {
  keys: {
    after: oneOrMore.optional().describe("Applies once one of these tools was allowed in the plan's tree."),
  },
  read({ member, effect, declared }) {
    const names = readList(member.child('after'));
    if (!names) return undefined;
    checkToolNames(member.child('after'), declared, effect);
    const watches = inOneSpelling(names);
    const isIn = (history: ToolHistory): boolean =>
      history.tools.some(
        (tool) => takesName(effect, names, tool) && !(tool.doubtful && effect === 'allow'),
      ) || furtherCalls(history, { names: watches, exact: effect === 'allow' }) > 0;
    return {
      written: { after: watches },
      expressions: [],
      reads: ['history'],
      watches,
      test: ({ inputs: { history, later } }) => isIn(history) || (effect !== 'allow' && isIn(later)),
      shorthand: {
        words: `after ${names.join(' or ')}`,
        narrowings: withoutEach('after', names),
        samples: { [EARLIER_TOOL]: [undefined, ...names] },
        isComparableTo: () => true,
      },
    };
  },
};

const subjectOfPlan = (root: string): string => fingerprintOf({ plan: root });

/** Whether a counter is that of one tree of plans, rather than of a value of `per`. */
export const countsOnePlan = (counter: string, root: string): boolean =>
  counter.endsWith(subjectOfPlan(root));

const mostSchema = z.int().min(0);

const moreThan: ToolCondition = {
  keys: {
    more_than: mostSchema
      .optional()
      .describe("Applies once this many such calls were allowed in the plan's tree."),
    per: textSchema
      .optional()
      .describe('CEL for a value. With it, more_than keeps a count for each value, across all plans.'),
  },
  read({ member, scope, path, tools, effect, isSelective }) {
    const [limit, divider] = [member.child('more_than'), member.child('per')];
    const per =
      divider.value !== undefined && divider.read(textSchema)
        ? compile(divider, scope(), COUNTED_VALUE)
        : undefined;
    if (limit.value === undefined)
      return divider.fail('invalid_value', 'counts nothing by itself. Add more_than, such as more_than: 1.');
    const most = limit.read(mostSchema);
    if (most === undefined) return undefined;

    const watches = inOneSpelling(tools);
    /** The history has every call by name, also those from before the rule was written. */
    const inHistory = ({ inputs: { history } }: ToolCase): boolean => {
      const named = history.tools.filter((tool) => takesName(effect, tools, tool));
      const calls = named.reduce((sum, tool) => sum + tool.calls, 0);
      return calls + furtherCalls(history, { names: watches, exact: effect === 'allow' }) >= most;
    };
    const byCounter: Testable<ToolCase>['test'] = ({ inputs, values }) => {
      const subject = per ? fingerprintOf({ value: per.evaluate(values) }) : subjectOfPlan(inputs.root);
      const counter = `${path}/${subject}`;
      return { applies: inputs.countOf(counter) >= most, counter };
    };
    const raised = { at: ['more_than'], value: most + 1, change: `raised from ${most} to ${most + 1}` };
    const undivided = { at: ['per'], change: 'removed, so that each plan counts for itself' };
    return {
      written: { more_than: most, ...(per && { per: per.text }) },
      expressions: ['per'],
      reads: ['history', 'counters', ...(per?.reads ?? [])],
      ...(per || isSelective ? { test: byCounter } : { test: inHistory, watches }),
      shorthand: {
        words: `beyond ${most} ${most === 1 ? 'call' : 'calls'} ${per ? `for one value of ${per.text}` : 'in one run'}`,
        narrowings: per ? [raised, undivided] : [raised],
        samples: { [EARLIER_CALLS]: [0, most], ...(per && { [IN_ANOTHER_PLAN]: [false, true] }) },
        isComparableTo: (other) => other?.written.per === per?.text,
      },
    };
  },
};

/** In the order in which they are tested. One that counts comes last, so that it counts only the rule's own calls. */
export const TOOL_CONDITIONS: readonly ToolCondition[] = [when, runs, after, moreThan];
