import * as z from 'zod';
import type { AuditEntry } from '../../core/audit/entry.js';
import { type Checked, checkShape, type PlacedFault, withoutPlace } from '../../core/faults.js';
import { hasRoundedNumber, isJson, isMapping, type JsonObject } from '../../core/json.js';
import { howToRaise, type Limits } from '../../core/limits.js';
import { dollarsSchema } from '../../core/money.js';
import { accept, type Outcome, refuseInput } from '../../core/refusal.js';
import {
  checkGuardrails,
  countByKindSchema,
  countSchema,
  type Guardrails,
} from '../../core/plans/guardrails.js';
import type { CheckedMetadata } from '../../core/plans/decide.js';
import type { Counters } from '../../core/plans/plan.js';
import { standardTime } from '../../text/times.js';

/** What `plan export` writes and `plan load` reads. */
export interface PlanMetadata {
  readonly guardrails: Guardrails | null;
  /** The policy's guardrails apply too, for the keys that these leave out. */
  readonly follows_policy?: true;
  readonly counters: Counters;
  readonly audit_trail: { readonly entries: readonly AuditEntry[] };
}

export interface LoadedPlan extends PlanMetadata {
  /** The guardrails that were in force until the load, and that it left out. Absent when there are none. */
  readonly dropped?: readonly string[];
}

const anything = z.unknown().optional();
// The result of a load, which may say what it dropped, can itself be loaded.
const partsSchema = z.strictObject({
  guardrails: anything,
  follows_policy: z.boolean().optional(),
  counters: anything,
  audit_trail: anything,
  dropped: anything,
});

const countersSchema = z.strictObject({
  steps: countSchema.optional(),
  tool_calls: countSchema.optional(),
  calls: countByKindSchema.optional(),
  spent: dollarsSchema.optional(),
});

function auditEntrySchema(nestingDepth: number): z.ZodType<AuditEntry> {
  return z.strictObject({
    timestamp: z.preprocess(
      (typed) => (typeof typed === 'string' ? standardTime(typed) : typed),
      z.iso.datetime({ offset: true, error: 'must be a time with its zone, like 2026-03-01T09:00:00Z' }),
    ),
    event_type: z.string().min(1),
    guard_name: z.string().nullish(),
    result: z.enum(['allowed', 'denied']),
    reason: z.string().nullish(),
    context: z
      .custom<JsonObject>((value) => isMapping(value) && isJson(value, nestingDepth), {
        error: `must be a mapping of JSON values, at most ${nestingDepth} deep`,
      })
      .refine((value) => !hasRoundedNumber(value), {
        error: 'must have any whole number above 2⁵³ in quotes, or its digits would be lost',
      })
      .nullish(),
  });
}

function checkTrail(trail: unknown, limits: Limits): Checked<{ entries: AuditEntry[] }> {
  const entries = isMapping(trail) ? trail.entries : undefined;
  if (Array.isArray(entries) && entries.length > limits.audit_entries) {
    const message = `Audit trail exceeds the limit of ${limits.audit_entries} entries in one load: it has ${entries.length}. ${howToRaise('audit_entries')}`;
    const at = ['audit_trail', 'entries'];
    return { ok: false, faults: [{ code: 'too_large', path: at.join('.'), message, at }] };
  }
  const schema = z.strictObject({ entries: z.array(auditEntrySchema(limits.nesting_depth)).default([]) });
  return checkShape(schema, trail, ['audit_trail']);
}

/** Checks every part, so that one refusal lists the faults of all of them. */
export function checkMetadata(metadata: unknown, limits: Limits): Outcome<CheckedMetadata> {
  const faults: PlacedFault[][] = [];
  function part<T>(value: unknown, check: (value: unknown) => Checked<T>): T | undefined {
    if (value === undefined || value === null) return undefined;
    const result = check(value);
    if (result.ok) return result.value;
    faults.push(result.faults);
    return undefined;
  }

  const whole = checkShape(partsSchema, metadata);
  if (!whole.ok) faults.push(whole.faults);
  const given = isMapping(metadata) ? metadata : {};
  const parts = {
    guardrails: part(given.guardrails, (value) => checkGuardrails(value, ['guardrails'], limits)),
    follows_policy: given.follows_policy === true,
    counters: part(given.counters, (value) => checkShape(countersSchema, value, ['counters'])),
    entries: part(given.audit_trail, (value) => checkTrail(value, limits))?.entries,
  };
  if (faults.length > 0) return refuseInput('The plan metadata', faults.flat().map(withoutPlace));
  return accept(parts as CheckedMetadata);
}
