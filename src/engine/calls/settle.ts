import { type Books, type Ending, endHold, type Hold } from '../../core/calls/hold.js';
import { emptyAccount } from '../../core/costs/budget.js';
import { costOf } from '../../core/costs/cost.js';
import { restorePrice } from '../../core/costs/stored-price.js';
import { type Usage, wholeInput } from '../../core/costs/usage.js';
import { type Dollars, dollars, type Money, money } from '../../core/money.js';
import { mapLineage } from '../../core/plans/plan.js';
import { isRunning } from '../../core/sessions/session.js';
import { recordDecision } from '../audit/chain.js';
import { addSpend, spendKey } from '../console/spend.js';
import type { Context } from '../context.js';
import { readLineage, saveAncestors } from '../lineage.js';
import type { RecordKey } from '../records.js';
import { timeRank } from '../shelving.js';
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
  if (released) return { cost: '0.00', estimated: false };
  if (cost !== undefined) return { cost, estimated: false };
  const price = restorePrice(hold.price);
  // A reply may count only tokens, but the images that it was admitted for were made all the same.
  const images =
    usage?.images ?? (hold.kind === 'image' && price.per_image !== undefined ? hold.units : undefined);
  const complete = usage && (hold.kind !== 'chat' || usage.output_tokens !== undefined);
  const priced = complete ? costOf({ name: hold.model, price }, { ...usage, images }) : undefined;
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

function charge(context: Context, transaction: Transaction, hold: Hold, event: string, end: CallEnd): Charge {
  const { cost, estimated } = chargeFor(hold, end);
  const ending = endingOf(hold, end, money(cost));
  const books = endHold(readBooks(context, transaction, hold), hold, ending);
  if (books.account) transaction.put('account', books.account);
  addSpend(transaction, hold, ending.cost - (hold.expired ? money(hold.amount) : 0n));
  const charged_at = context.clock.now();
  const lineage = mapLineage(books.lineage, (plan) => ({ ...plan, charged_at }));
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

export function settle(context: Context, hold: Hold, end: CallEnd): Promise<Charge | null> {
  return context.store.transact(holdKeys(hold), (transaction) =>
    decideSettlement(context, transaction, hold.id, end),
  );
}

/** Shows that the hold's owner is alive. False when the hold has ended or expired. */
export function renewHold({ store, clock }: Context, { id, session }: Hold): Promise<boolean> {
  return store.transact([{ kind: 'hold', id }], (transaction) => {
    const hold = transaction.get('hold', id);
    if (!hold || hold.expired) return false;
    const expires_at = Math.max(hold.expires_at, clock.now() + hold.lease_seconds * 1000);
    transaction.put('hold', { ...hold, expires_at });
    const running = session === undefined ? undefined : transaction.get('session', session);
    if (running && isRunning(running, clock.now())) {
      transaction.put('session', {
        ...running,
        turn_expires_at: Math.max(running.turn_expires_at ?? 0, expires_at),
      });
    }
    return true;
  });
}

const EXPIRED_AT_ONCE = 200;

/** Charges in full each hold whose owner has gone silent, and says how many there were. */
export async function expireHolds(context: Context): Promise<number> {
  const now = context.clock.now();
  const expire = (due: Hold): Promise<void> =>
    context.store.transact(holdKeys(due), (transaction) => {
      const hold = transaction.get('hold', due.id);
      if (!hold || hold.expired || hold.expires_at >= now + 1) return;
      transaction.put('hold', { ...hold, expired: true });
      charge(context, transaction, hold, 'expiry', { failed: true });
    });
  for (let count = 0; ;) {
    const due = await context.store.list('hold', {
      shelf: 'open',
      before: timeRank(now + 1),
      limit: EXPIRED_AT_ONCE,
    });
    await Promise.all(due.map(expire));
    count += due.length;
    if (due.length < EXPIRED_AT_ONCE) return count;
  }
}
