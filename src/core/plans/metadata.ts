import * as z from 'zod';
import { type AuditEntry, auditEntrySchema } from '../audit/entry.js';
import { type Checked, checkShape, type PlacedFault, withoutPlace } from '../faults.js';
import { isMapping } from '../json.js';
import { howToRaise, type Limits } from '../limits.js';
import { dollarsSchema, money } from '../money.js';
import { accept, type Outcome, refuseInput } from '../refusal.js';
import {
  CALL_KINDS,
  checkGuardrails,
  countByKindSchema,
  countSchema,
  type Guardrails,
} from './guardrails.js';
import type { Counters } from './plan.js';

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

declare const checked: unique symbol;

/** Only `checkMetadata` makes one, and only one of these can be written. */
export interface CheckedMetadata {
  readonly [checked]: true;
  readonly guardrails?: Guardrails;
  readonly follows_policy?: boolean;
  readonly counters?: Partial<Counters>;
  readonly entries?: readonly AuditEntry[];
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

/** A load never lowers a counter, or an old export could win back a spent budget. */
export function raiseCounters(stored: Counters, loaded: Partial<Counters> = {}): Counters {
  const calls = { ...stored.calls };
  for (const kind of CALL_KINDS) {
    const count = loaded.calls?.[kind];
    if (count !== undefined) calls[kind] = Math.max(count, calls[kind] ?? 0);
  }
  const spent = loaded.spent ?? stored.spent;
  return {
    steps: Math.max(stored.steps, loaded.steps ?? 0),
    tool_calls: Math.max(stored.tool_calls, loaded.tool_calls ?? 0),
    calls,
    spent: money(spent) > money(stored.spent) ? spent : stored.spent,
  };
}
