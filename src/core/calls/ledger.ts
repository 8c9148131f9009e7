import { amend } from '../amend.js';
import { budgetOfAccount, emptyAccount } from '../budgets/account.js';
import { totalCounts, wholeInput } from './usage.js';
import type { CallAllowed, CallEnded, ChargeCorrected } from './events.js';
import { dollars, type Dollars, money, type Money } from '../money.js';
import { planIn, started } from '../plans/lineage.js';
import type { Plan } from '../plans/plan.js';
import { extendTurn, joinTurn, leaveTurn, type Session } from '../sessions/session.js';
import { put, remove, type State, type Write } from '../state.js';
import { accountsOf, type ChargeRecord, type Hold } from './hold.js';
import { isForRunner } from './request.js';

// What a call's events do to the stored plans, budget accounts, hold, charge and session.

interface Posting {
  readonly held: Money;
  readonly spent: Money;
  readonly steps: number;
  readonly units: number;
  readonly chatImages?: number;
  /** What it takes from `max_calls`. Only the placing of a hold has this. */
  readonly admitted?: number;
  readonly tokens?: number;
  readonly heldTokens?: number;
}

const plus = (amount: Dollars, change: Money): Dollars =>
  change === 0n ? amount : dollars(money(amount) + change);

/** Adds a posting to the hold's plan, to each ancestor and to its budgets' accounts. `adjust` makes any other change to a plan. */
function post(
  state: State,
  hold: Hold,
  { held, spent, steps, units, chatImages, admitted, tokens = 0, heldTokens = 0 }: Posting,
  adjust: (plan: Plan, isOwn: boolean) => Plan,
): Write[] {
  const writes = hold.plans.map((id, depth) => {
    const plan = planIn(state, id);
    const { counters } = plan;
    const calls = { ...counters.calls, [hold.kind]: (counters.calls[hold.kind] ?? 0) + units };
    if (chatImages) calls.image = (calls.image ?? 0) + chatImages;
    const posted = {
      ...plan,
      held: plus(plan.held, held),
      counters: { ...counters, steps: counters.steps + steps, calls, spent: plus(counters.spent, spent) },
    };
    return put('plan', adjust(posted, depth === 0));
  });
  for (const reference of accountsOf(hold)) {
    const stored = state.get('account', reference.id);
    const isOfPeriod = stored !== undefined && stored.ends_at === reference.ends_at;
    // The record has gone on to a later period, which owes this call nothing.
    if (!isOfPeriod && admitted === undefined) continue;
    const account = isOfPeriod ? stored : emptyAccount(reference);
    const counted = (count = 0, change: number): number | undefined => count + change || undefined;
    writes.push(
      put(
        'account',
        amend(account, {
          spent: plus(account.spent, spent),
          held: plus(account.held, held),
          calls: counted(account.calls, admitted ?? 0),
          tokens: counted(account.tokens, tokens),
          held_tokens: counted(account.held_tokens, heldTokens),
        }),
      ),
    );
  }
  return writes;
}

function changeSession(state: State, { session: id }: Hold, change: (session: Session) => Session): Write[] {
  const session = id === undefined ? undefined : state.get('session', id);
  return session ? [put('session', change(session))] : [];
}

export function placeHold(state: State, { hold, at, facts }: CallAllowed): Write[] {
  const { is_retry, consented: warnings, further_consents = [], model, request } = facts;
  const consents = warnings ? [{ model, warnings }, ...further_consents] : further_consents;
  const isHeld = !isForRunner(request);
  function adjust(before: Plan, isOwn: boolean): Plan {
    const plan = started(isHeld ? before : amend(before, { charged_at: at }), at);
    if (!isOwn) return plan;
    return amend(plan, {
      budget: request.budget,
      ...(is_retry && { retries: (plan.retries ?? 0) + 1, retries_due: (plan.retries_due ?? 0) - 1 }),
      ...(consents.length > 0 && { consents: [...(plan.consents ?? []), ...consents] }),
    });
  }
  return [
    ...(isHeld ? [put('hold', hold)] : []),
    ...post(
      state,
      hold,
      {
        held: money(hold.amount),
        spent: 0n,
        steps: is_retry ? 0 : 1,
        units: hold.units,
        chatImages: hold.chat_images,
        admitted: 1,
        heldTokens: hold.tokens,
      },
      adjust,
    ),
    ...changeSession(state, hold, (session) => joinTurn(session, hold, at)),
  ];
}

export function extendHold(state: State, hold: Hold, now: number): Write[] {
  return [
    put('hold', hold),
    ...changeSession(state, hold, (session) => extendTurn(session, hold.expires_at, now)),
  ];
}

function chargeRecordOf({
  hold,
  plan,
  actor,
  facts: { model, usage, cost, estimated },
}: CallEnded): ChargeRecord {
  // A hold from a format 1 store has neither its caller nor its time.
  const { id, key = actor, admitted_at: at = hold.expires_at - hold.lease_seconds * 1000 } = hold;
  return {
    id,
    at,
    key,
    plan,
    model,
    budgets: accountsOf(hold).map(budgetOfAccount),
    labels: hold.labels ?? {},
    usage: usage && totalCounts(usage),
    cost,
    estimated,
  };
}

/** A call that reports no tokens has used all that it held. */
function tokensPosted({ type, hold, facts: { usage } }: CallEnded): Pick<Posting, 'tokens' | 'heldTokens'> {
  const { tokens: bound, expired } = hold;
  if (bound === undefined) return {};
  const counts = totalCounts(usage ?? {});
  const used = type === 'release' ? 0 : wholeInput(counts) + (counts.output_tokens ?? 0) || bound;
  return expired ? { tokens: used - bound } : { tokens: used, heldTokens: -bound };
}

/** Charges the true cost, even above the hold. That replaces the charge of a hold that had expired. */
export function endHold(state: State, event: CallEnded): Write[] {
  const { type, hold, at, units, facts } = event;
  const [amount, cost] = [money(hold.amount), money(facts.cost)];
  const posting = {
    held: hold.expired ? 0n : -amount,
    spent: hold.expired ? cost - amount : cost,
    steps: 0,
    units: units - hold.units,
    chatImages: event.chatImages - (hold.chat_images ?? 0),
    ...tokensPosted(event),
  };
  const writes = post(state, hold, posting, (plan, isOwn) =>
    amend(plan, {
      charged_at: at,
      ...(isOwn && facts.failed && { retries_due: (plan.retries_due ?? 0) + 1 }),
    }),
  );
  if (type !== 'release') writes.push(put('charge', chargeRecordOf(event)));
  else if (hold.expired) writes.push(remove('charge', hold.id));
  if (type === 'expiry') return [...writes, put('hold', { ...hold, expired: true })];

  const { usage } = facts;
  const historyTokens =
    usage && hold.kind === 'chat' ? wholeInput(usage) + (usage.output_tokens ?? 0) : undefined;
  return [
    ...writes,
    facts.estimated ? put('hold', { ...hold, settled: true }) : remove('hold', hold.id),
    ...changeSession(state, hold, (session) => leaveTurn(session, hold.id, historyTokens)),
  ];
}

/** Moves the difference, in the period that the call was charged to. A late settlement then changes nothing. */
export function correctHold(state: State, { hold, charge, facts }: ChargeCorrected): Write[] {
  const spent = money(facts.cost) - money(facts.previous.cost);
  return [
    ...post(state, hold, { held: 0n, spent, steps: 0, units: 0 }, (plan) => plan),
    put('charge', charge),
    put('hold', { ...hold, settled: true }),
  ];
}
