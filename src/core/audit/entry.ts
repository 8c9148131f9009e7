import * as z from 'zod';
import { hasRoundedNumber, isJson, isMapping, type JsonObject } from '../json.js';
import { standardTime } from '../times.js';

export interface AuditEntry {
  readonly timestamp: string;
  readonly event_type: string;
  readonly guard_name?: string | null;
  readonly result: 'allowed' | 'denied';
  readonly reason?: string | null;
  readonly context?: JsonObject | null;
}

export function auditEntrySchema(nestingDepth: number): z.ZodType<AuditEntry> {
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

/**
 * Where a link of the chain came from: Holdpoint's own `decision`, an entry `loaded` with plan
 * metadata, or the record of such a `load`, which the plan's visible trail leaves out.
 */
export type AuditOrigin = 'decision' | 'loaded' | 'load';

/** The end of a plan's hash chain, and which part of the chain is its visible trail. */
export interface Trail {
  readonly length: number;
  readonly head: string;
  readonly visible_from: number;
  readonly visible_count: number;
}

export const EMPTY_TRAIL: Trail = { length: 0, head: '0'.repeat(64), visible_from: 1, visible_count: 0 };

/** The last entry that was removed from a plan's audit chain. The entries that remain are verified from here. */
export interface AuditCheckpoint {
  /** The plan's id. */
  readonly id: string;
  readonly seq: number;
  readonly hash: string;
}
