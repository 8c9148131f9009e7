import type { AccountReference } from '../budgets/account.js';
import type { Delivery } from '../conversations/turn.js';
import type { Labels } from '../labels.js';
import type { HeldCall } from '../models/pricing.js';
import type { Dollars } from '../money.js';
import type { PolicyStamp } from '../policy.js';
import type { Unfinished, Usage, UsageCounts } from './usage.js';

/** Money set aside for a call that is running. It is removed when the call is settled or released. */
export interface Hold extends HeldCall {
  readonly id: string;
  /** The name of the caller that was admitted. */
  readonly key: string;
  readonly labels?: Labels;
  /** The call's plan and then its ancestors. */
  readonly plans: readonly string[];
  /** Its budgets' accounts, for the periods in which the call started. */
  readonly accounts?: readonly AccountReference[];
  /** The most tokens that it can use, if a budget limits them. */
  readonly tokens?: number;
  /** The session in which the call runs. */
  readonly session?: string;
  readonly amount: Dollars;
  /** What a chat call takes from the image cap. */
  readonly chat_images?: number;
  readonly policy: PolicyStamp;
  readonly lease_seconds: number;
  readonly admitted_at: number;
  readonly expires_at: number;
  /** It was charged in full, and is kept so that a late settlement can correct that. */
  readonly expired?: boolean;
  /** It ended with an estimated charge, and is kept so that an operator can correct that. */
  readonly settled?: boolean;
}

export const isOpen = ({ expired, settled }: Hold): boolean => !expired && !settled;

/** How a call ended. With no usage or cost that can be believed, it is charged its hold, marked estimated. */
export interface CallEnd {
  readonly usage?: Usage;
  readonly cost?: Dollars;
  /** With no usage, this gives an estimate below the hold. */
  readonly unfinished?: Unfinished;
  /** It may be tried again without taking a new step. */
  readonly failed?: boolean;
  /** It failed before the provider did anything, and cost nothing. */
  readonly released?: boolean;
  /** Its reply goes to a caller who may carry the conversation on. */
  readonly delivery?: Delivery;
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
  readonly labels: Labels;
  /** Only a day's total, which pruning leaves in place of that many charges, has it. */
  readonly calls?: number;
  /** Absent when the provider reported none. */
  readonly usage?: UsageCounts;
}
