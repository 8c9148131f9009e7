import type { Labels } from '../labels.js';
import type { Dollars } from '../money.js';

/** From the shortest to the longest. */
export const BUDGET_PERIODS = ['minute', 'hour', 'day', 'week', 'month', 'total'] as const;

export const BUDGET_LIMITS = ['max_cost', 'max_calls', 'max_tokens'] as const;

export interface Budget {
  readonly max_cost?: Dollars;
  readonly max_calls?: number;
  readonly max_tokens?: number;
  readonly per: (typeof BUDGET_PERIODS)[number];
  readonly time_zone: string;
  /** Whether it applies to a call that does not name it. It throws when it has no answer. */
  readonly when?: { readonly text: string; readonly holds: (labels: Labels) => boolean };
  /** A label's name, or `key`. Each value of it has the whole of the limits. */
  readonly each?: string;
  /** The shares of its limits at which people are told, in whole percents. */
  readonly alert_at_percent?: readonly number[];
}

export const appliesByItself = ({ when, each }: Budget): boolean => when !== undefined || each !== undefined;
