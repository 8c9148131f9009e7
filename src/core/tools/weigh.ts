// Which rules apply to a tool call, and what they decide together. Nothing here reads a store.
import { fingerprintOf } from '../hash.js';
import type { Json } from '../json.js';
import { argumentIn, readArguments, RuleError } from './arguments.js';
import { mayRun, runsOnly, type ShellLine } from './commands.js';
import { NO_HISTORY, type ToolHistory } from './history.js';
import { mayName, type ToolName } from './names.js';
import {
  CONFIRMATIONS_RULE,
  DEFAULT_RULE,
  type RuleInputs,
  ruleNames,
  type ToolDecision,
  type ToolPolicy,
  type ToolRule,
} from './rules.js';
import type { RequestedTool } from './tool-calls.js';

/** All that rules read besides the call itself. */
export interface Circumstances extends Pick<RuleInputs, 'labels' | 'key' | 'now'> {
  /** The `required_confirmations` of the plan and its ancestors. */
  readonly confirmations: readonly string[];
  /** The root of the plan's tree. */
  readonly root: string;
  /** What was allowed before this call, with the earlier calls of its reply. */
  readonly history: ToolHistory;
  /** The later calls of its reply, which a client may well run first. */
  readonly later: ToolHistory;
  readonly countOf: (counter: string) => number;
}

/** The circumstances of a plan's first call, with no label. */
export const FIRST_CALL: Circumstances = {
  labels: {},
  key: '',
  now: 0,
  confirmations: [],
  root: '',
  history: NO_HISTORY,
  later: NO_HISTORY,
  countOf: () => 0,
};

export interface Judgement {
  readonly applies: boolean;
  /** Why the rule could not be evaluated. */
  readonly error?: string;
  /** The counter that this call adds to if it is allowed. Its id starts with the rule's path. */
  readonly counter?: string;
}

export const COMMAND_ARGUMENTS = ['command', 'cmd', 'commands'];

function lineOf(policy: ToolPolicy, call: RequestedTool, { args }: RuleInputs): ShellLine {
  const sent = COMMAND_ARGUMENTS.flatMap((name) => {
    const value = argumentIn(call.arguments, name) ?? args.get(name);
    // OpenAI's shell tool sends a list of lines. Under the other names, a list is the words of one command.
    return name === 'commands' && Array.isArray(value) ? (value as Json[]) : [value];
  });
  const lines = sent.flatMap((command) =>
    command === undefined ? [] : policy.parseCommand(typeof command === 'bigint' ? null : command),
  );
  if (lines.length === 0) throw new RuleError('the argument "command" is missing');
  return {
    commands: lines.flatMap(({ commands }) => commands),
    hasSideEffects: lines.some(({ hasSideEffects }) => hasSideEffects),
  };
}

function comesAfter(rule: ToolRule, after: readonly string[], { history, later }: Circumstances): boolean {
  const isNamed = (tool: ToolName): boolean => ruleNames(rule, after, tool);
  if (history.tools.some(isNamed)) return true;
  return (
    rule.decision !== 'allow' &&
    (Boolean(history.overflowed ?? later.overflowed) || later.tools.some(isNamed))
  );
}

function judgeCount(rule: ToolRule, most: number, inputs: RuleInputs, around: Circumstances): Judgement {
  if (!(rule.per ?? rule.when ?? rule.runs ?? rule.after)) {
    // The history has every call by name, also those from before the rule was written.
    const { tools, overflowed } = around.history;
    const calls = tools.reduce((sum, tool) => sum + (ruleNames(rule, rule.tools, tool) ? tool.calls : 0), 0);
    return { applies: calls >= most || (overflowed === true && rule.decision !== 'allow') };
  }
  const subject = rule.per ? { value: rule.per.evaluate(inputs) } : { plan: around.root };
  const counter = `${rule.path}/${fingerprintOf(subject)}`;
  return { applies: around.countOf(counter) >= most, counter };
}

/** Judges a rule whose `tool` matches the call. */
export function judgeRule(
  policy: ToolPolicy,
  rule: ToolRule,
  call: RequestedTool,
  around: Circumstances,
): Judgement {
  const { when, runs, after, more_than } = rule;
  const { labels, key, now } = around;
  try {
    const inputs = { args: readArguments(rule.args, call.arguments), tool: call.name, labels, key, now };
    const holds =
      (!when || when.evaluate(inputs)) &&
      (!runs || (rule.decision === 'allow' ? runsOnly : mayRun)(runs, lineOf(policy, call, inputs))) &&
      (!after || comesAfter(rule, after, around));
    return holds && more_than !== undefined
      ? judgeCount(rule, more_than, inputs, around)
      : { applies: holds };
  } catch (error) {
    if (error instanceof RuleError) return { applies: false, error: error.message };
    throw error;
  }
}

export interface ToolVerdict {
  readonly decision: ToolDecision | 'error';
  /** The paths of the rules that decided. The first needs the most approvers. */
  readonly rules: readonly [string, ...string[]];
  /** The paths of the other rules that applied. */
  readonly outweighed: readonly string[];
  /** The messages of the rules that decided, or why the first could not be evaluated. */
  readonly message?: string;
  readonly approvers: number;
  readonly counters: readonly string[];
}

type Weight = Pick<ToolRule, 'path' | 'approvers' | 'message'> & Pick<ToolVerdict, 'decision'>;

const STRONGEST_FIRST = ['deny', 'error', 'ask', 'allow'];

/** Weighs every rule. A deny wins, then a rule that could not be evaluated, then an ask, then an allow. */
export function weighCall(
  policy: ToolPolicy,
  call: RequestedTool,
  around: Circumstances,
  judge = judgeRule,
): ToolVerdict {
  const weights: Weight[] = [];
  const counters: string[] = [];
  for (const rule of policy.rulesFor(call)) {
    const { applies, error, counter } = judge(policy, rule, call, around);
    if (counter !== undefined) counters.push(counter);
    if (error !== undefined)
      weights.push({ path: rule.path, decision: 'error', approvers: 1, message: error });
    else if (applies) weights.push(rule);
  }
  if (mayName(around.confirmations, call))
    weights.push({ path: CONFIRMATIONS_RULE, decision: 'ask', approvers: 1 });

  const rank = ({ decision }: Weight): number => STRONGEST_FIRST.indexOf(decision);
  const [first = { path: DEFAULT_RULE, decision: policy.default, approvers: 1 }, ...others] = weights.sort(
    (a, b) => rank(a) - rank(b) || b.approvers - a.approvers,
  );
  const { decision, approvers } = first;
  const agreeing = others.filter((other) => other.decision === decision);
  const messages = [first, ...(decision === 'error' ? [] : agreeing)].flatMap(({ message }) => message ?? []);
  return {
    decision,
    rules: [first.path, ...agreeing.map(({ path }) => path)],
    outweighed: others.flatMap((other) =>
      other.decision === decision || other.decision === 'error' ? [] : other.path,
    ),
    message: [...new Set(messages)].join(' ') || undefined,
    approvers,
    counters,
  };
}
