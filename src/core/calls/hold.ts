import { amend } from '../amend.js';
import type { BudgetAccount } from '../costs/budget.js';
import type { StoredPrice } from '../costs/stored-price.js';
import { type Dollars, dollars, type Money, money } from '../money.js';
import type { CallKind } from '../plans/guardrails.js';
import { type Lineage, mapLineage } from '../plans/plan.js';
import type { PolicyStamp } from '../policy.js';

/** Money set aside for a call that is running. It is removed when the call is settled or released. */
export interface Hold {
  readonly id: string;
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
  readonly expires_at: number;
  /** It was charged in full, and is kept so that a late settlement can correct that. */
  readonly expired?: boolean;
}

/** The books that a hold is entered in. */
export interface Books {
  readonly lineage: Lineage;
  readonly account?: BudgetAccount;
}

interface Movement {
  readonly held: Money;
  readonly spent: Money;
  readonly steps?: number;
  readonly units?: number;
  readonly retries_due?: number;
}

const plus = (amount: Dollars, change: Money): Dollars =>
  change === 0n ? amount : dollars(money(amount) + change);

function post({ lineage, account }: Books, kind: CallKind, movement: Movement): Books {
  const { held, spent, steps = 0, units = 0, retries_due = 0 } = movement;
  const [own, ...ancestors] = mapLineage(lineage, (plan) => {
    const { counters } = plan;
    return amend(plan, {
      held: plus(plan.held, held),
      counters: {
        steps: counters.steps + steps,
        tool_calls: counters.tool_calls,
        calls: amend(counters.calls, { [kind]: (counters.calls[kind] ?? 0) + units }),
        spent: plus(counters.spent, spent),
      },
    });
  });
  return {
    lineage: [
      retries_due === 0 ? own : amend(own, { retries_due: (own.retries_due ?? 0) + retries_due }),
      ...ancestors,
    ],
    account: account && { id: account.id, spent: plus(account.spent, spent), held: plus(account.held, held) },
  };
}

export function placeHold(
  { lineage: [own, ...ancestors], account }: Books,
  { amount, kind, units }: Hold,
  isRetry: boolean,
): Books {
  const counted = isRetry ? { ...own, retries: (own.retries ?? 0) + 1 } : own;
  return post({ lineage: [counted, ...ancestors], account }, kind, {
    held: money(amount),
    spent: 0n,
    units,
    steps: isRetry ? 0 : 1,
    retries_due: isRetry ? -1 : 0,
  });
}

export interface Ending {
  readonly cost: Money;
  /** The call may be tried again without taking a new step. */
  readonly failed: boolean;
  /** What it took from its kind's cap in the end: nothing, if the provider did nothing. */
  readonly units: number;
}

/** Charges the true cost, even above the hold. An expired hold's charge is replaced by it. */
export function endHold(books: Books, hold: Hold, { cost, failed, units }: Ending): Books {
  const amount = money(hold.amount);
  return post(books, hold.kind, {
    held: hold.expired ? 0n : -amount,
    spent: hold.expired ? cost - amount : cost,
    units: units - hold.units,
    retries_due: failed ? 1 : 0,
  });
}
