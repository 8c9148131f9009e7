import type { JsonObject } from '../json.js';

export interface AuditEntry {
  readonly timestamp: string;
  readonly event_type: string;
  readonly guard_name?: string | null;
  readonly result: 'allowed' | 'denied';
  readonly reason?: string | null;
  readonly context?: JsonObject | null;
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
