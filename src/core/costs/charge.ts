import type { Dollars } from '../money.js';
import type { Usage } from './cost.js';

/** How a call ended. With no usage or cost that can be believed, it is charged its hold, marked estimated. */
export interface CallEnd {
  readonly usage?: Usage;
  readonly cost?: Dollars;
  /** It may be tried again without taking a new step. */
  readonly failed?: boolean;
  /** It failed before the provider did anything, and cost nothing. */
  readonly released?: boolean;
}

export interface Charge {
  readonly cost: Dollars;
  readonly estimated: boolean;
}

export const NO_CHARGE: Charge = { cost: '0.00', estimated: false };

/** What one call was charged. Its id is the hold's, so a late settlement replaces an expiry's estimate. */
export interface ChargeRecord extends Charge {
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
}
