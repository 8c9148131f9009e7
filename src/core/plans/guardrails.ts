import * as z from 'zod';
import { type Checked, checkShape, faultAt, type Path } from '../faults.js';
import { isMapping } from '../json.js';
import { howToRaise, type Limits } from '../limits.js';
import { dollarsSchema } from '../money.js';

export const CALL_KINDS = ['chat', 'embedding', 'image', 'transcription'] as const;
export type CallKind = (typeof CALL_KINDS)[number];

export const countSchema = z.int().min(0);

export const countByKindSchema = z.strictObject({
  chat: countSchema.optional(),
  embedding: countSchema.optional(),
  image: countSchema.optional(),
  transcription: countSchema.optional(),
});

export const guardrailsSchema = z.strictObject({
  max_steps: countSchema.optional().describe('Model calls that a plan may make. A retry is not a new step.'),
  max_tool_calls: countSchema.optional().describe('Tool calls that a plan may make.'),
  max_cost: dollarsSchema.optional().describe('US dollars that a plan may spend.'),
  max_seconds: z.number().min(0).optional().describe('Seconds for which a plan may start new work.'),
  max_repeats: countSchema.optional().describe('Times in a row that one tool may get the same arguments.'),
  max_cycles: z
    .int()
    .min(1)
    .optional()
    .describe('Times in a row that a plan may make the same round of two to four tool calls.'),
  repeat_exempt: z
    .array(z.string().min(1))
    .optional()
    .describe('Tools that are meant to be polled, which max_repeats and max_cycles never refuse.'),
  call_caps: countByKindSchema.optional().describe('Calls that a plan may make, by kind.'),
  required_confirmations: z
    .array(z.string().min(1))
    .optional()
    .describe("Tools that wait for an operator's approval."),
});

export type GuardrailsInput = z.input<typeof guardrailsSchema>;
export type Guardrails = z.output<typeof guardrailsSchema>;

export function checkGuardrails(value: unknown, at: Path, limits: Limits): Checked<Guardrails> {
  const list = isMapping(value) ? value.required_confirmations : undefined;
  if (!isMapping(value) || !Array.isArray(list) || list.length <= limits.required_confirmations) {
    return checkShape(guardrailsSchema, value, at);
  }
  // The oversized list is never parsed, but the other keys still report their faults.
  const rest = checkShape(guardrailsSchema, { ...value, required_confirmations: undefined }, at);
  const oversized = faultAt(
    [...at, 'required_confirmations'],
    'too_large',
    `has ${list.length} actions, which exceeds the limit of ${limits.required_confirmations}. ${howToRaise('required_confirmations')}`,
  );
  return { ok: false, faults: [oversized, ...(rest.ok ? [] : rest.faults)] };
}

/** `grants` wins key by key, also inside `call_caps`: granting images must not lift a cap on chat. */
export function applyGrants(base: Guardrails | null, grants: Guardrails | null): Guardrails | null {
  if (!base || !grants) return grants ?? base;
  const caps = base.call_caps &&
    grants.call_caps && { call_caps: { ...base.call_caps, ...grants.call_caps } };
  return { ...base, ...grants, ...caps };
}

/** Each limit by its path, and each tool that needs approval as `required_confirmations.NAME`. */
function restrictionsIn({
  call_caps = {},
  required_confirmations = [],
  repeat_exempt,
  ...limits
}: Guardrails): string[] {
  const keysOf = (values: object): string[] =>
    Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : key));
  return [
    ...keysOf(limits),
    ...keysOf(call_caps).map((kind) => `call_caps.${kind}`),
    ...required_confirmations.map((tool) => `required_confirmations.${tool}`),
  ];
}

/** What `before` restricts and `after` says nothing of. */
export function droppedBy(after: Guardrails, before: Guardrails): string[] {
  const kept = new Set(restrictionsIn(after));
  return restrictionsIn(before).filter((name) => !kept.has(name));
}

/** Advises the command that raises one limit. An agent chooses its plan's id, so that is quoted for a shell. */
export function howToRaiseGuardrail(plan: string, key: string): string {
  const word = /^[\w:./-]+$/.test(plan) ? plan : `'${plan.replaceAll("'", `'\\''`)}'`;
  const command = `holdpoint plan set ${plan.startsWith('-') ? '-- ' : ''}${word} ${key}=VALUE`;
  return `Raise its guardrails.${key} (${command})`;
}
