import type { Json } from '../json.js';
import { checkCount, checkRunning, type CountedLimit } from '../plans/limits.js';
import { guardrailsOf, type Lineage, type Plan } from '../plans/plan.js';
import type { Policy } from '../policy.js';
import { refuse, type Refused } from '../refusal.js';

export interface RequestedTool {
  readonly name: string;
  readonly arguments: Json;
  /** Other names that a client might read it as. */
  readonly aliases?: readonly string[];
}

/** A reply that is paid for, and waits for the approval of its tool calls. Its id starts with the request's hash. */
export interface WithheldReply {
  readonly id: string;
  readonly plan: string;
  readonly tools: readonly RequestedTool[];
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
  readonly approvals: readonly string[];
  /** When the first of its approvals expires. */
  readonly expires_at: number;
}

export interface ToolUse {
  readonly name: string;
  /** Other names that a client might read it as. */
  readonly aliases?: readonly string[];
  /** The same for the same tool and arguments, whatever the order of their keys. */
  readonly fingerprint: string;
}

const TOOL_CALLS: CountedLimit = {
  code: 'tool_call_limit',
  key: 'max_tool_calls',
  noun: 'tool calls',
  limit: (guardrails) => guardrails.max_tool_calls,
  used: (plan) => plan.counters.tool_calls,
};

export function countToolUse(plan: Plan, { fingerprint }: ToolUse): Plan {
  const count = plan.streak?.fingerprint === fingerprint ? plan.streak.count + 1 : 1;
  const counters = { ...plan.counters, tool_calls: plan.counters.tool_calls + 1 };
  return { ...plan, counters, streak: { fingerprint, count } };
}

function checkRepeats(policy: Policy, lineage: readonly Plan[], { name }: ToolUse): Refused | undefined {
  let count = 0;
  for (const plan of lineage) {
    // A sibling's call may break an ancestor's streak while this plan goes on looping.
    count = Math.max(count, plan.streak?.count ?? 0);
    const limit = guardrailsOf(plan, policy).max_repeats;
    if (limit === undefined || count <= limit) continue;
    const rule = 'guardrails.max_repeats';
    return refuse(
      'repeat_limit',
      `The plan "${plan.id}" allows "${name}" ${limit} times in a row with the same arguments. Try something else, or raise its ${rule}.`,
      { rule, details: { plan: plan.id, tool: name, limit, used: count - 1 } },
    );
  }
  return undefined;
}

/** Refuses tool calls that would take a plan or one of its ancestors past a limit. */
export function checkToolLimits(
  policy: Policy,
  lineage: Lineage,
  uses: readonly ToolUse[],
  now: number,
): Refused | undefined {
  let refused = checkRunning(policy, lineage, now) ?? checkCount(policy, lineage, TOOL_CALLS, uses.length);
  let after: readonly Plan[] = lineage;
  for (const use of uses) {
    after = after.map((plan) => countToolUse(plan, use));
    refused ??= checkRepeats(policy, after, use);
  }
  return refused;
}

export function needsConfirmation(
  policy: Policy,
  lineage: Lineage,
  { name, aliases = [] }: ToolUse,
): boolean {
  const listed = (tool: string): boolean =>
    lineage.some((plan) => guardrailsOf(plan, policy).required_confirmations?.includes(tool));
  return listed(name) || aliases.some(listed);
}

/** The strictest kind of rule that a plan's tool calls are under. */
export type ToolRules = 'none' | 'limits' | 'confirmations';

export function toolRulesOf(policy: Policy, lineage: Lineage): ToolRules {
  const all = lineage.map((plan) => guardrailsOf(plan, policy));
  if (all.some((guardrails) => guardrails.required_confirmations?.length)) return 'confirmations';
  return all.some((guardrails) => (guardrails.max_tool_calls ?? guardrails.max_repeats) !== undefined)
    ? 'limits'
    : 'none';
}
