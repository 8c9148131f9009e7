import type { StoredPrice } from '../costs/cost.js';
import type { Dollars } from '../money.js';
import type { CallKind } from '../plans/guardrails.js';
import type { PolicyStamp } from '../policy.js';

/** Money set aside for a call that is running. It is removed when the call is settled or released. */
export interface Hold {
  readonly id: string;
  /** The name of the caller that was admitted. */
  readonly key?: string;
  /** The call's plan and then its ancestors. */
  readonly plans: readonly string[];
  /** The budget's account for the period in which the call started. */
  readonly account?: string;
  /** The session in which the call runs. */
  readonly session?: string;
  readonly amount: Dollars;
  readonly kind: CallKind;
  readonly units: number;
  readonly model: string;
  readonly price: StoredPrice;
  readonly policy: PolicyStamp;
  readonly lease_seconds: number;
  readonly admitted_at?: number;
  readonly expires_at: number;
  /** It was charged in full, and is kept so that a late settlement can correct that. */
  readonly expired?: boolean;
}
