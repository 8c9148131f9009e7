import { amend } from '../../core/amend.js';
import { type Books, endHold, type Ending, type Hold } from '../../core/calls/hold.js';
import { emptyAccount } from '../../core/costs/budget.js';
import { costOf } from '../../core/costs/cost.js';
import { restorePrice } from '../../core/costs/stored-price.js';
import { type Usage, wholeInput } from '../../core/costs/usage.js';
import { dollars, type Dollars, money, type Money } from '../../core/money.js';
import { mapLineage } from '../../core/plans/plan.js';
import type { RecordKey } from '../../core/state.js';
import { recordDecision } from '../audit/chain.js';
import { addSpend, spendKey } from '../console/spend.js';
import type { Context } from '../context.js';
import { readLineage, saveAncestors } from '../lineage.js';
import type { Transaction } from '../store.js';
import { leaveSession } from './session-turn.js';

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

export function holdKeys(hold: Hold): RecordKey[] {
  const { id, plans, account, session } = hold;
  const keys: RecordKey[] = [
    { kind: 'hold', id },
    spendKey(hold),
    ...plans.map((plan) => ({ kind: 'plan' as const, id: plan })),
  ];
  if (account !== undefined) keys.push({ kind: 'account', id: account });
  if (session !== undefined) keys.push({ kind: 'session', id: session });
  return keys;
}

export function chargeFor(hold: Hold, { usage, cost, released }: CallEnd): Charge {
  if (released) return NO_CHARGE;
  if (cost !== undefined) return { cost, estimated: false };
  const price = restorePrice(hold.price);
  // A reply may count only tokens, but the images that it was admitted for were made all the same.
  const images =
    usage?.images ?? (hold.kind === 'image' && price.per_image !== undefined ? hold.units : undefined);
  const complete = usage && (hold.kind !== 'chat' || usage.output_tokens !== undefined);
  const priced = complete ? costOf({ name: hold.model, price }, amend(usage, { images })) : undefined;
  return priced?.ok
    ? { cost: dollars(priced.value), estimated: false }
    : { cost: hold.amount, estimated: true };
}

export function endingOf(
  { kind, units }: Hold,
  { usage, released = false, failed = false }: CallEnd,
  cost: Money,
): Ending {
  const made = kind === 'image' ? (usage?.images ?? 0) : 0;
  return { cost, units: released ? 0 : Math.max(units, made), failed: released || failed };
}

export function readBooks(context: Context, transaction: Transaction, { plans, account: id }: Hold): Books {
  const account = id === undefined ? undefined : (transaction.get('account', id) ?? emptyAccount(id));
  return { lineage: readLineage(context, transaction, plans), account };
}

export function charge(
  context: Context,
  transaction: Transaction,
  hold: Hold,
  event: string,
  end: CallEnd,
): Charge {
  const { cost, estimated } = chargeFor(hold, end);
  const ending = endingOf(hold, end, money(cost));
  const books = endHold(readBooks(context, transaction, hold), hold, ending);
  if (books.account) transaction.put('account', books.account);
  addSpend(transaction, hold, ending.cost - (hold.expired ? money(hold.amount) : 0n));
  const charged_at = context.clock.now();
  const lineage = mapLineage(books.lineage, (plan) => amend(plan, { charged_at }));
  recordDecision(context, transaction, saveAncestors(transaction, lineage), {
    event,
    result: 'allowed',
    reason: `Charged $${cost}${estimated ? ', estimated,' : ''} for "${hold.model}" against a hold of $${hold.amount}.`,
    facts: {
      hold_id: hold.id,
      model: hold.model,
      held: hold.amount,
      cost,
      estimated,
      cost_stated: end.cost === undefined ? undefined : true,
      usage: end.usage,
      failed: ending.failed,
      corrects_expiry: hold.expired,
    },
    policy: hold.policy,
  });
  return { cost, estimated };
}

/** Settles inside a transaction. A hold that is settled already gives null and changes nothing. */
export function decideSettlement(
  context: Context,
  transaction: Transaction,
  id: string,
  end: CallEnd,
): Charge | null {
  const hold = transaction.get('hold', id);
  if (!hold) return null;
  transaction.remove('hold', id);
  const { usage } = end;
  leaveSession(
    transaction,
    hold,
    usage && hold.kind === 'chat' ? wholeInput(usage) + (usage.output_tokens ?? 0) : undefined,
  );
  return charge(context, transaction, hold, end.released ? 'release' : 'settlement', end);
}

export function settleCall(context: Context, hold: Hold, end: CallEnd): Promise<Charge | null> {
  return context.store.transact(holdKeys(hold), (transaction) =>
    decideSettlement(context, transaction, hold.id, end),
  );
}
