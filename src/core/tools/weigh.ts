// What the rules decide together of one tool call. Nothing here reads a store.
import type { Effect, Judgement, ToolInputs, ToolRule } from '../rules/rule.js';
import { DEFAULT_RULE, rulesWith, type ToolPolicy } from './rules.js';

export interface Circumstances extends ToolInputs {
  /** The `required_confirmations` of the plan and its ancestors. */
  readonly confirmations: readonly string[];
}

export type Judge = (rule: ToolRule, inputs: ToolInputs) => Judgement;

export const judgeRule: Judge = (rule, inputs) => rule.judge(inputs);

export interface ToolVerdict {
  readonly decision: Effect | 'error';
  /** The paths of the rules that decided. The first needs the most approvers. */
  readonly rules: readonly [string, ...string[]];
  /** The paths of the other rules that applied. */
  readonly outweighed: readonly string[];
  /** The messages of the rules that decided, or why the first could not be evaluated. */
  readonly message?: string;
  readonly approvers: number;
  readonly counters: readonly string[];
}

interface Weight extends Pick<ToolRule, 'path' | 'approvers' | 'message'> {
  readonly effect: ToolVerdict['decision'];
}

const RANK = { deny: 0, error: 1, ask: 2, allow: 3 };

/** Weighs every rule. A deny wins, then a rule that could not be evaluated, then an ask, then an allow. */
export function weighCall(policy: ToolPolicy, around: Circumstances, judge = judgeRule): ToolVerdict {
  const weights: Weight[] = [];
  const counters: string[] = [];
  for (const rule of rulesWith(around.confirmations, policy, around.call)) {
    const { applies, error, counter } = judge(rule, around);
    if (counter !== undefined) counters.push(counter);
    if (error !== undefined) weights.push({ path: rule.path, effect: 'error', approvers: 1, message: error });
    else if (applies) weights.push(rule);
  }

  const [first = { path: DEFAULT_RULE, effect: policy.tools.default, approvers: 1 }, ...others] =
    weights.sort((a, b) => RANK[a.effect] - RANK[b.effect] || b.approvers - a.approvers);
  const { effect, approvers } = first;
  const agreeing = others.filter((other) => other.effect === effect);
  const messages = [first, ...(effect === 'error' ? [] : agreeing)].flatMap(({ message }) => message ?? []);
  return {
    decision: effect,
    rules: [first.path, ...agreeing.map(({ path }) => path)],
    outweighed: others
      .filter((other) => other.effect !== effect && other.effect !== 'error')
      .map(({ path }) => path),
    message: [...new Set(messages)].join(' ') || undefined,
    approvers,
    counters,
  };
}
