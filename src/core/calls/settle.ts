import { costOf, restorePrice } from '../costs/cost.js';
import { decided, type Decision, type Scope, stamp } from '../decision.js';
import type { CallEnded } from '../events.js';
import { dollars } from '../money.js';
import type { State } from '../state.js';
import { type CallEnd, type Charge, type Hold, isOpen, NO_CHARGE } from './hold.js';

/** What a call is charged: its stated cost, else its usage at the admitted price, else its hold as an estimate. */
export function chargeFor(hold: Hold, { usage, cost, released }: CallEnd): Charge {
  if (released) return NO_CHARGE;
  if (cost !== undefined) return { cost, estimated: false };
  const price = restorePrice(hold.price);
  // A reply may count only tokens, but the images that it was admitted for were made all the same.
  const images =
    usage?.images ?? (hold.kind === 'image' && price.per_image !== undefined ? hold.units : undefined);
  const complete = usage && (hold.kind !== 'chat' || usage.output_tokens !== undefined);
  const priced = complete
    ? costOf({ name: hold.model, price }, images === undefined ? usage : { ...usage, images })
    : undefined;
  return priced?.ok
    ? { cost: dollars(priced.value), estimated: false }
    : { cost: hold.amount, estimated: true };
}

export function callEnded(scope: Scope, hold: Hold, type: CallEnded['type'], end: CallEnd): CallEnded {
  const { cost, estimated } = chargeFor(hold, end);
  const { usage, released = false, failed = false } = end;
  const imagesMade = hold.kind === 'image' ? (usage?.images ?? 0) : 0;
  return {
    type,
    result: 'allowed',
    reason: `Charged $${cost}${estimated ? ', estimated,' : ''} for "${hold.model}" against a hold of $${hold.amount}.`,
    facts: {
      hold_id: hold.id,
      model: hold.model,
      held: hold.amount,
      cost,
      estimated,
      cost_stated: end.cost === undefined ? undefined : true,
      usage,
      failed: released || failed,
      corrects_expiry: hold.expired,
    },
    hold,
    units: released ? 0 : Math.max(hold.units, imagesMade),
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
