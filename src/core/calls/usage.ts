import type { Dollars } from '../money.js';

const INPUT_FIELDS = [
  'input_tokens',
  'cache_read_tokens',
  'cache_write_tokens',
  'cache_write_1h_tokens',
] as const;
export const USAGE_FIELDS = [...INPUT_FIELDS, 'output_tokens', 'images', 'audio_seconds'] as const;
type UsageField = (typeof USAGE_FIELDS)[number];

/** What a call used. No token is in two of these counts. */
export type UsageCounts = { readonly [Field in UsageField]?: number };

/** What a reply says of its bill. It may have further details, which only pricing reads. */
export interface Usage extends UsageCounts {
  /** The provider's name for the model that answered. */
  readonly model?: string;
  /** A part of `output_tokens`. */
  readonly output_image_tokens?: number;
  /** Billed work that the counts leave out: a compaction, an advisor, an attempt that declined. */
  readonly passes?: readonly UsageCounts[];
  /** What the provider says that the whole call cost. */
  readonly provider_cost?: Dollars;
  /** One of the counts is an estimate, in place of a reported one that could not be true. */
  readonly estimated?: boolean;
}

/** What is known of a call that ended before it reported its usage. */
export interface Unfinished {
  /** What the provider reported as the stream began. */
  readonly input?: Usage;
  /** For want of that, a bound that may be tighter than the hold's. */
  readonly input_bound?: number;
  readonly seen_tokens: number;
  /** The allowance for output that was not seen: hidden reasoning, or all of a reply that is not streamed. */
  readonly hidden_tokens: number;
}

/** The counts of all of a call's passes together. */
export function totalCounts(usage: Usage): UsageCounts {
  const total: { [Field in UsageField]?: number } = {};
  for (const pass of [usage, ...(usage.passes ?? [])])
    for (const field of USAGE_FIELDS)
      if (pass[field] !== undefined) total[field] = (total[field] ?? 0) + pass[field];
  return total;
}

export function wholeInput(usage: UsageCounts): number {
  return INPUT_FIELDS.reduce((sum, field) => sum + (usage[field] ?? 0), 0);
}
