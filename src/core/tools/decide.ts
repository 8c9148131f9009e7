import { type ApprovalRequest, useGrants } from '../approvals/request.js';
import { decided, type Decision, denial, type Scope, stamp } from '../decision.js';
import type { ToolsAllowed } from '../events.js';
import { storedLabels } from '../labels.js';
import { howToRaise, type Limits } from '../limits.js';
import type { PlanReference } from '../plans/lineage.js';
import { openLineage } from '../plans/open.js';
import { accept, type Outcome, refuse, type Refused } from '../refusal.js';
import type { State } from '../state.js';
import { checkToolLimits, needsConfirmation, type RequestedTool, type ToolUse } from './tool-calls.js';

const RULE = 'guardrails.required_confirmations';

export interface ToolCall extends ToolUse, RequestedTool {
  /** The id that a new approval for it would get. */
  readonly approvalId: string;
}

export interface ToolCommand extends PlanReference {
  readonly calls: readonly ToolCall[];
}

function refuseOversizedArguments(
  { arguments_bytes }: Limits,
  calls: readonly ToolCall[],
): Refused | undefined {
  const oversized = calls.find(
    (call) => new TextEncoder().encode(JSON.stringify(call.arguments)).length > arguments_bytes,
  );
  return (
    oversized &&
    refuse(
      'too_large',
      `The arguments of "${oversized.name}" exceed ${arguments_bytes} bytes, too many to keep for approval. ${howToRaise('arguments_bytes')}`,
    )
  );
}

function approvalRequests(plan: string, calls: readonly ToolCall[]): ApprovalRequest[] {
  const seen = new Map<string, number>();
  return calls.map((call) => {
    const occurrence = seen.get(call.fingerprint) ?? 0;
    seen.set(call.fingerprint, occurrence + 1);
    return {
      id: call.approvalId,
      plan,
      action: call.name,
      arguments: call.arguments,
      rule: RULE,
      occurrence,
    };
  });
}

/** The one decision behind every tool call. The calls are allowed together or not at all. */
export function decideTools(scope: Scope, state: State, command: ToolCommand): Decision<Outcome<null>> {
  const opened = openLineage(scope, state, command);
  if (!opened.ok) return decided(opened);
  const { plan, calls } = command;
  const { lineage, labels } = opened.value;
  const facts = {
    tools: calls.map(({ name, aliases, fingerprint }) => ({ name, aliases, fingerprint })),
    parent: lineage[1]?.id,
    labels: storedLabels(labels),
  };
  const event = { ...stamp(scope, plan), type: 'tool_call' } as const;

  const listed = calls.filter((call) => needsConfirmation(scope.policy, lineage, call));
  const overLimit =
    checkToolLimits(scope.policy, lineage, calls, scope.now) ??
    refuseOversizedArguments(scope.limits, listed);
  if (overLimit)
    return decided(overLimit, ...opened.value.events, { ...event, ...denial(overLimit.error, facts) });

  // Approvals come last, so that nobody is asked about a call that would be refused anyway.
  const grants = useGrants(
    scope,
    state,
    approvalRequests(plan, listed),
    'confirmation_required',
    ({ action }) => `"${action}" needs approval.`,
  );
  const { refused, approvals } = grants.outcome;
  const before = [...opened.value.events, ...grants.events];
  if (refused)
    return {
      outcome: refused,
      events: [...before, { ...event, ...denial(refused.error, facts), approvals }],
    };

  const allowed: ToolsAllowed = {
    ...event,
    result: 'allowed',
    rule: approvals.length > 0 ? RULE : undefined,
    reason: `${calls.map(({ name }) => `"${name}"`).join(', ')} may run. The plan's tool calls come to ${lineage[0].counters.tool_calls + calls.length}.`,
    facts: { ...facts, approvals: approvals.map(({ id }) => id) },
  };
  return { outcome: accept(null), events: [...before, allowed] };
}
