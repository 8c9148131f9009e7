import { amend } from '../amend.js';
import { type Bill, billFor } from '../../modules/pricing/bill.js';
import { restorePrice, totalCounts, type Usage } from '../../modules/pricing/cost.js';
import { decided, type Decision, type Scope, stamp } from '../decision.js';
import type { CallEnded } from '../events.js';
import { dollars } from '../money.js';
import type { State } from '../state.js';
import { type CallEnd, type Charge, type Hold, isOpen, NO_CHARGE } from './hold.js';
import { costOfUnfinished } from './unfinished.js';

/** Nothing, where the usage is not whole or cannot be priced. */
function billOf(hold: Hold, usage: Usage | undefined): Bill | undefined {
  if (!usage || (hold.kind === 'chat' && (usage.output_tokens ?? usage.provider_cost) === undefined))
    return undefined;
  const { model: name, model_id: id = name, kind, options = {} } = hold;
  const model = { name, id, price: restorePrice(hold.price) };
  const further = (hold.further ?? []).map((each) => ({ ...each, price: restorePrice(each.price) }));
  // A reply may count only tokens, but the images that it was admitted for were made all the same.
  const images =
    usage.images ?? (kind === 'image' && model.price.per_image !== undefined ? hold.units : undefined);
  const bill = billFor({ model, further, options, kind }, amend(usage, { images }));
  return bill.ok ? bill.value : undefined;
}

function chargeWith(
  hold: Hold,
  { usage, cost, released, unfinished }: CallEnd,
  bill: Bill | undefined,
): Charge {
  if (released) return NO_CHARGE;
  if (cost !== undefined) return { cost, estimated: false };
  if (unfinished && !usage) return { cost: costOfUnfinished(hold, unfinished), estimated: true };
  return bill
    ? { cost: dollars(bill.amount), estimated: bill.estimated }
    : { cost: hold.amount, estimated: true };
}

/** What a call is charged: its stated cost, else its usage at the admitted prices, else its hold as an estimate. */
export function chargeFor(hold: Hold, end: CallEnd): Charge {
  return chargeWith(hold, end, billOf(hold, end.usage));
}

/** Where the reply does not show how many images a chat made, it keeps what it was admitted for. */
function chatImagesMade({ kind, chat_images = 0 }: Hold, { usage, released }: CallEnd): number {
  if (kind !== 'chat' || released) return 0;
  if (!usage) return chat_images;
  return usage.images ?? (usage.output_image_tokens ? Math.max(1, chat_images) : 0);
}

export function callEnded(scope: Scope, hold: Hold, type: CallEnded['type'], end: CallEnd): CallEnded {
  const bill = billOf(hold, end.usage);
  const { cost, estimated } = chargeWith(hold, end, bill);
  const model = bill?.model ?? hold.model;
  const { usage, released = false, failed = false } = end;
  const imagesMade = hold.kind === 'image' ? (totalCounts(usage ?? {}).images ?? 0) : 0;
  return {
    type,
    result: 'allowed',
    reason: `Charged $${cost}${estimated ? ', estimated,' : ''} for "${model}" against a hold of $${hold.amount}.`,
    facts: {
      hold_id: hold.id,
      model,
      held: hold.amount,
      cost,
      estimated,
      cost_stated: end.cost === undefined ? undefined : true,
      priced_cost:
        usage?.provider_cost === undefined || bill?.priced === undefined ? undefined : dollars(bill.priced),
      usage,
      unfinished: usage ? undefined : end.unfinished,
      failed: released || failed,
      corrects_expiry: hold.expired,
    },
    hold,
    units: released ? 0 : Math.max(hold.units, imagesMade),
    chatImages: chatImagesMade(hold, end),
    ...stamp(scope, hold.plans[0] ?? ''),
    policy: hold.policy,
  };
}

/** A hold that is settled already gives null, and nothing happens. */
export function decideSettlement(
  scope: Scope,
  state: State,
  id: string,
  end: CallEnd,
): Decision<Charge | null> {
  const hold = state.get('hold', id);
  if (!hold || hold.settled) return decided(null);
  const event = callEnded(scope, hold, end.released ? 'release' : 'settlement', end);
  return decided({ cost: event.facts.cost, estimated: event.facts.estimated }, event);
}

/** Any request may be the one that finds an expired hold, so its caller is not the actor. */
const EXPIRY_ACTOR = 'holdpoint';

/** Charges in full a hold that was not renewed in time. */
export function decideExpiry(scope: Scope, state: State, id: string): Decision<null> {
  const hold = state.get('hold', id);
  if (!hold || !isOpen(hold) || hold.expires_at >= scope.now + 1) return decided(null);
  return decided(null, { ...callEnded(scope, hold, 'expiry', { failed: true }), actor: EXPIRY_ACTOR });
}

/** False when the hold has ended or expired. */
export function decideRenewal({ now }: Scope, state: State, id: string): Decision<boolean> {
  const hold = state.get('hold', id);
  if (!hold || !isOpen(hold)) return decided(false);
  const expires_at = Math.max(hold.expires_at, now + hold.lease_seconds * 1000);
  return decided(true, { type: 'hold_renewed', hold: { ...hold, expires_at }, at: now });
}
