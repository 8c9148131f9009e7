import * as z from 'zod';
import type { Charge, Hold } from '../../core/calls/hold.js';
import type { Usage } from '../../core/costs/cost.js';
import { fingerprintOf } from '../../core/hash.js';
import { checkInput, idSchema } from '../../core/input.js';
import { asJson, canonicalJson, isMapping } from '../../core/json.js';
import { type Labels, labelsSchema } from '../../core/labels.js';
import { type Outcome, refuse, type Refused } from '../../core/refusal.js';
import { decideTools, type ToolCall } from '../../core/tools/decide.js';
import {
  decideRedelivery,
  decideReply,
  type ReplyCommand,
  type StoredReply,
} from '../../core/tools/replies.js';
import type { RequestedTool } from '../../core/tools/tool-calls.js';
import { holdKeys } from '../calls/holds.js';
import type { Context } from '../context.js';
import { execute, planKey, planKeys } from '../execute.js';
import { newId } from '../ids.js';
import { eachRecord } from '../store.js';

export const toolCheckSchema = z.strictObject({
  plan: idSchema,
  parent: idSchema.optional(),
  labels: labelsSchema.optional(),
  calls: z
    .array(z.strictObject({ name: z.string().min(1).max(1000), arguments: z.unknown().optional() }))
    .min(1),
});

/** Tool calls that an agent means to make together. They are allowed together or not at all. */
export type ToolCheckInput = z.input<typeof toolCheckSchema>;

export function toolCall(tool: RequestedTool): ToolCall {
  const name = tool.toolset === undefined ? tool.name : [tool.toolset, tool.name];
  return { ...tool, fingerprint: fingerprintOf([name, tool.arguments]), approvalId: newId('apr') };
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
  return execute(context, planKeys(checked.value), (scope, state) =>
    decideTools(scope, state, { ...checked.value, calls }),
  );
}

export interface ToolOptions {
  readonly plan: string;
  readonly parent?: string;
  readonly labels?: Labels;
  readonly name: string;
}

/** Frameworks pass one object of arguments, then a context of their own that differs on every call. */
function argumentsAmong([first, ...rest]: readonly unknown[]): unknown {
  const onlyContextFollows = rest.every((parameter) => parameter === undefined || isMapping(parameter));
  return rest.length === 0 || (isMapping(first) && onlyContextFollows) ? first : [first, ...rest];
}

/** Wraps a tool's function. A refusal is returned in place of its result, where the model can read it. */
export function guardTool<Parameters extends unknown[], Result>(
  context: () => Context,
  { name, ...reference }: ToolOptions,
  run: (...parameters: Parameters) => Result,
): (...parameters: Parameters) => Promise<Awaited<Result> | Refused> {
  return async (...parameters): Promise<Awaited<Result> | Refused> => {
    const given = argumentsAmong(parameters);
    const spelling = (): string => canonicalJson(asJson(given, context().limits.nesting_depth));
    const before = spelling();
    const checked = await checkTools(context(), { ...reference, calls: [{ name, arguments: given }] });
    if (!checked.ok) return checked;
    if (spelling() === before) return await run(...parameters);
    return refuse(
      'conflict',
      `The arguments of "${name}" changed while they were being checked, so it did not run. Pass it a copy.`,
    );
  };
}

/** Settles a call and decides the tool calls of its reply, in one transaction. A reply that must wait is kept. */
export function settleReply(
  context: Context,
  hold: Hold,
  { id, usage, tools }: { id: string; usage?: Usage; tools: readonly RequestedTool[] },
  reply: () => StoredReply,
): Promise<{ charge: Charge; refused?: Refused }> {
  const command: ReplyCommand = {
    hold,
    usage,
    calls: tools.map(toolCall),
    toKeep: () => ({ id: `${id}/${hold.id}`, tools, ...reply() }),
  };
  return execute(context, holdKeys(hold), (scope, state) => decideReply(scope, state, command));
}

/** Equal requests that ran side by side may each have a reply waiting. This gives the oldest one that may go. */
export async function redeliverReply(
  context: Context,
  replyId: string,
): Promise<Outcome<StoredReply> | undefined> {
  let refused: Refused | undefined;
  for await (const { id, plan, tools } of eachRecord(context.store, 'withheld', {
    after: `${replyId}/`,
    before: `${replyId}0`,
  })) {
    const calls = tools.map(toolCall);
    const outcome = await execute(context, [{ kind: 'withheld', id }, planKey(plan)], (scope, state) =>
      decideRedelivery(scope, state, id, calls),
    );
    if (outcome?.ok) return outcome;
    refused ??= outcome;
  }
  return refused;
}
