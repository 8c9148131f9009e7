import type { Dollars } from '../money.js';
import type { Usage } from './usage.js';

/** What one call was charged. Its id is the hold's, so a late settlement replaces an expiry's estimate. */
export interface ChargeRecord {
  readonly id: string;
  /** When the call was admitted, in milliseconds since 1970. A budget's period goes by the same moment. */
  readonly at: number;
  /** The name of the caller that was admitted. */
  readonly key: string;
  readonly plan: string;
  readonly model: string;
  readonly budgets: readonly string[];
  readonly labels: Readonly<Record<string, string>>;
  /** Absent when the provider reported none. */
  readonly usage?: Usage;
  readonly cost: Dollars;
  readonly estimated: boolean;
}
