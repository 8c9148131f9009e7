import type { Json, JsonObject } from '../json.js';
import type { Guardrails } from '../plans/guardrails.js';
import { checkCount, checkRunning, type CountedLimit } from '../plans/limits.js';
import { guardrailsOf, type Lineage, type Plan } from '../plans/plan.js';
import type { Policy } from '../policy.js';
import { refuse, type Refused } from '../refusal.js';
import { followCycles, roundsOf } from './history.js';
import { namesExactly, type ToolName } from './names.js';
import type { ToolDecision } from './rules.js';

export interface RequestedTool extends ToolName {
  readonly arguments: Json;
  /** Its id in the model's reply. */
  readonly id?: string;
  /** For a check where the tool runs, the id that it had in a reply. */
  readonly same_as?: string;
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

/** A tool call as the audit trail has it. */
export interface ToolUse extends ToolName {
  /** The same for the same tool and arguments, whatever the order of their keys. */
  readonly fingerprint: string;
  /** What the rules decided, and which of them. Absent for an allow that no rule had a part in. */
  readonly decision?: ToolDecision | 'error';
  readonly rules?: readonly string[];
  /** The other rules that applied. */
  readonly outweighed?: readonly string[];
  /** The rules' counters that it adds to if it is allowed. */
  readonly counters?: readonly string[];
  /** Only those that the policy's `audit_arguments` names. */
  readonly arguments?: JsonObject;
  /** Its id in the model's reply. Only a run's calls have it. */
  readonly id?: string;
  /** It is the call with this id, which is counted already. */
  readonly same_as?: string;
}

export const isUncounted = ({ same_as }: ToolUse): boolean => same_as === undefined;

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
  return {
    ...plan,
    counters,
    streak: { fingerprint, count },
    cycles: followCycles(plan.cycles, fingerprint),
  };
}

/** A limit on doing the same thing over and over. */
interface LoopLimit {
  readonly key: 'max_repeats' | 'max_cycles';
  /** How many times in a row, with the latest call. */
  readonly times: (plan: Plan) => number;
  readonly allows: (tool: string, limit: number) => string;
}

const LOOP_LIMITS: readonly LoopLimit[] = [
  {
    key: 'max_repeats',
    times: (plan) => plan.streak?.count ?? 0,
    allows: (tool, limit) => `"${tool}" ${limit} times in a row with the same arguments`,
  },
  {
    key: 'max_cycles',
    times: (plan) => roundsOf(plan.cycles),
    allows: (tool, limit) =>
      `the same round of tool calls ${limit} times in a row, and "${tool}" would go past that`,
  },
];

function checkLoop(
  policy: Policy,
  lineage: readonly Plan[],
  use: ToolUse,
  loop: LoopLimit,
): Refused | undefined {
  let count = 0;
  for (const plan of lineage) {
    // A sibling's call may break an ancestor's streak while this plan goes on looping.
    count = Math.max(count, loop.times(plan));
    const { [loop.key]: limit, repeat_exempt = [] } = guardrailsOf(plan, policy);
    if (limit === undefined || count <= limit || namesExactly(repeat_exempt, use)) continue;
    const rule = `guardrails.${loop.key}`;
    return refuse(
      'repeat_limit',
      `The plan "${plan.id}" allows ${loop.allows(use.name, limit)}. Try something else, or raise its ${rule}.`,
      { rule, details: { plan: plan.id, tool: use.name, limit, used: count - 1 } },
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
    for (const loop of LOOP_LIMITS) refused ??= checkLoop(policy, after, use, loop);
  }
  return refused;
}

/** The strictest kind of rule that a plan's tool calls are under. */
export type ToolRules = 'none' | 'limits' | 'confirmations';

export function toolRulesOf(policy: Policy, lineage: Lineage): ToolRules {
  const all = lineage.map((plan) => guardrailsOf(plan, policy));
  const decisions = [policy.tools.default, ...policy.tools.rules.map(({ decision }) => decision)];
  if (decisions.includes('ask') || all.some((guardrails) => guardrails.required_confirmations?.length))
    return 'confirmations';
  const isLimited = ({ max_tool_calls, max_repeats, max_cycles }: Guardrails): boolean =>
    (max_tool_calls ?? max_repeats ?? max_cycles) !== undefined;
  // An allow rule can refuse too, when it cannot be evaluated.
  return policy.tools.rules.length > 0 || decisions.includes('deny') || all.some(isLimited)
    ? 'limits'
    : 'none';
}
