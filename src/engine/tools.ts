import * as z from 'zod';
import type { Approval } from '../core/approvals/approval.js';
import { howToRaise } from '../core/limits.js';
import { idSchema } from '../core/names.js';
import type { Lineage } from '../core/plans/plan.js';
import { accept, type Outcome, refuse, type Refused } from '../core/refusal.js';
import { admitTools, needsConfirmation, type ToolUse } from '../core/tools/tool-calls.js';
import type { RequestedTool } from '../core/tools/withheld.js';
import { ask, useGrants } from './asking.js';
import { denial, recordDecision } from './audit/chain.js';
import type { Context } from './context.js';
import { fingerprintOf, newId } from './ids.js';
import { checkInput } from './input.js';
import { openLineage, planKeys, type PlanReference, saveAncestors, started } from './lineage.js';
import type { Transaction } from './store.js';
import { asJson } from './tool-arguments.js';

const RULE = 'guardrails.required_confirmations';

export const toolCheckSchema = z.strictObject({
  plan: idSchema,
  parent: idSchema.optional(),
  calls: z
    .array(z.strictObject({ name: z.string().min(1).max(1000), arguments: z.unknown().optional() }))
    .min(1),
});

/** Tool calls that an agent means to make together. They are allowed together or not at all. */
export type ToolCheckInput = z.input<typeof toolCheckSchema>;

export interface ToolCall extends ToolUse, RequestedTool {
  readonly approvalId: string;
}

export function toolCall(tool: RequestedTool): ToolCall {
  return { ...tool, fingerprint: fingerprintOf([tool.name, tool.arguments]), approvalId: newId('apr') };
}

function askForEach(
  context: Context,
  transaction: Transaction,
  lineage: Lineage,
  calls: readonly ToolCall[],
): Outcome<Approval[]> {
  const listed = calls.filter((call) => needsConfirmation(context.policy, lineage, call));
  const largest = context.limits.arguments_bytes;
  const oversized = listed.find((call) => Buffer.byteLength(JSON.stringify(call.arguments)) > largest);
  if (oversized) {
    return refuse(
      'too_large',
      `The arguments of "${oversized.name}" exceed ${largest} bytes, too many to keep for approval. ${howToRaise('arguments_bytes')}`,
    );
  }
  const seen = new Map<string, number>();
  return accept(
    listed.map(({ name, fingerprint, approvalId, arguments: given }) => {
      const occurrence = seen.get(fingerprint) ?? 0;
      seen.set(fingerprint, occurrence + 1);
      return ask(context, transaction, {
        id: approvalId,
        plan: lineage[0].id,
        action: name,
        arguments: given,
        rule: RULE,
        occurrence,
      });
    }),
  );
}

/** Decides tool calls inside a transaction, and records the decision. */
export function decideTools(
  context: Context,
  transaction: Transaction,
  reference: PlanReference,
  calls: readonly ToolCall[],
): Refused | undefined {
  const lineage = openLineage(context, transaction, reference);
  if (!lineage.ok) return lineage;
  const now = context.clock.now();
  const facts = {
    tools: calls.map(({ name, aliases, fingerprint }) => ({ name, aliases, fingerprint })),
    parent: lineage.value[1]?.id,
  };
  const deny = (refused: Refused): Refused => {
    recordDecision(context, transaction, saveAncestors(transaction, lineage.value), {
      ...denial('tool_call', refused.error, facts),
      at: now,
    });
    return refused;
  };

  const counted = admitTools(context.policy, lineage.value, calls, now);
  if (!counted.ok) return deny(counted);
  const approvals = askForEach(context, transaction, lineage.value, calls);
  if (!approvals.ok) return deny(approvals);
  const waiting = useGrants(
    transaction,
    approvals.value,
    'confirmation_required',
    ({ action }) => `"${action}" needs approval.`,
  );
  if (waiting) return deny(waiting);

  const plan = saveAncestors(transaction, started(counted.value, now));
  recordDecision(context, transaction, plan, {
    event: 'tool_call',
    at: now,
    result: 'allowed',
    rule: approvals.value.length > 0 ? RULE : undefined,
    reason: `${calls.map(({ name }) => `"${name}"`).join(', ')} may run. The plan's tool calls come to ${plan.counters.tool_calls}.`,
    facts: { ...facts, approvals: approvals.value.map(({ id }) => id) },
  });
  return undefined;
}

export async function checkTools(context: Context, input: ToolCheckInput): Promise<Outcome<null>> {
  const checked = checkInput('The tool check', toolCheckSchema, input);
  if (!checked.ok) return checked;
  const calls: ToolCall[] = [];
  const depth = context.limits.nesting_depth;
  for (const { name, arguments: given } of checked.value.calls) {
    const json = asJson(given, depth);
    if (json === undefined)
      return refuse(
        'invalid_request',
        `The arguments of "${name}" must be plain JSON data, at most ${depth} deep.`,
      );
    calls.push(toolCall({ name, arguments: json }));
  }
  return context.store.transact(
    planKeys(checked.value),
    (transaction) => decideTools(context, transaction, checked.value, calls) ?? accept(null),
  );
}
