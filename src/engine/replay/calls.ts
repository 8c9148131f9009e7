import { type Admission, checkCall, type CallState, unitsOf } from '../../core/calls/admit.js';
import { modelNamed } from '../../core/calls/choose.js';
import { endHold, type Hold, placeHold } from '../../core/calls/hold.js';
import type { CallRequest } from '../../core/calls/request.js';
import { storePrice } from '../../core/costs/stored-price.js';
import { dollars, type Money, money } from '../../core/money.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import { route } from '../../core/routing/route.js';
import { DEFAULT_TIER } from '../../core/routing/tier.js';
import { beyondConsent, describeWarnings } from '../../core/sessions/guards.js';
import { openCallState } from '../calls/admit.js';
import { type CallEnd, chargeFor, endingOf, readBooks } from '../calls/settle.js';
import { started } from '../lineage.js';
import { type Recorded, recordedRequest } from './recorded.js';
import { changeOf, saveBooks, type World } from './world.js';

interface ReplayedHold extends Hold {
  /** It is from before `since`, so it is charged as it was and is in no figure. */
  readonly settled: boolean;
  /** Its usage was another model's. */
  readonly rerouted: boolean;
  /** The shadow tier that routed it, and the model that would have run had that tier been active. */
  readonly shadow?: { readonly tier: string; readonly model: string | null };
}

type Placed = Pick<Admission, 'model' | 'amount' | 'isRetry' | 'unconsented'> &
  Partial<Pick<Admission, 'source'>>;

function decideAgain(
  { context: { policy } }: World,
  { facts }: Recorded,
  request: CallRequest,
  state: CallState,
): Outcome<Placed> {
  const { fallback, tier = DEFAULT_TIER } = request;
  if (fallback !== undefined && !policy.routing.tiers.get(tier)?.fallbacks.includes(fallback)) {
    return refuse('capability_blocked', `"${fallback}" is not a fallback of the tier "${tier}".`);
  }
  const admitted = checkCall(policy, request, state);
  // An operator's approval stands only for the model and the warnings that it was given for.
  const approved = admitted.ok && admitted.value.model.name === facts.model ? (facts.consented ?? []) : [];
  const open = admitted.ok ? beyondConsent(admitted.value.unconsented, approved) : [];
  return open.length > 0 ? refuse('consent_required', describeWarnings(open)) : admitted;
}

function asRecorded({ context }: World, { allowed, facts }: Recorded): Outcome<Placed> {
  if (!allowed) return refuse('forbidden', 'It was refused.');
  const model = modelNamed(context.policy, facts.model ?? '');
  return accept({
    model,
    amount: money(facts.held ?? '0'),
    isRetry: facts.is_retry ?? false,
    unconsented: facts.consented ?? [],
  });
}

function shadowOf(world: World, request: CallRequest, { source, model }: Placed): ReplayedHold['shadow'] {
  if (source !== 'shadow') return undefined;
  const { tier, chosen_model } = route(world.active, request);
  world.note({
    type: 'shadow',
    tier,
    verdict: chosen_model === null ? 'block' : chosen_model === model.name ? 'same' : 'reroute',
  });
  return { tier, model: chosen_model };
}

export function replayCall(world: World, recorded: Recorded): void {
  const { context, transaction, settled } = world;
  const { facts } = recorded;
  // A task that had to wait was admitted later, and that is the one call that it made.
  if (
    facts.request?.task !== undefined &&
    (facts.code === 'budget_held' || facts.code === 'consent_required')
  )
    return;
  let guessed = false;
  const request = { ...recordedRequest(recorded, () => (guessed = true)), parent: facts.parent };
  const opened = openCallState(context, transaction, request, facts.session);
  if (!opened.ok) return;
  const { state, refused } = opened.value;
  const decided = settled
    ? asRecorded(world, recorded)
    : (refused ?? decideAgain(world, recorded, request, state));
  if (!settled) {
    const after = decided.ok ? accept(decided.value.model.name) : decided;
    world.note({
      type: 'decision',
      subject: 'call',
      change: changeOf(recorded, 'call', facts.model ?? '', after),
      guessed,
    });
  }
  if (!decided.ok) return saveBooks(world, state);

  const { model, amount, isRetry, unconsented: warnings } = decided.value;
  const [own, ...ancestors] = started(state.lineage, state.now);
  const plan =
    warnings.length > 0
      ? { ...own, consents: [...(own.consents ?? []), { model: model.name, warnings }] }
      : own;
  const hold: ReplayedHold = {
    id: facts.hold_id ?? '',
    plans: state.lineage.map(({ id }) => id),
    account: state.budget?.account.id,
    amount: dollars(amount ?? 0n),
    kind: request.kind,
    units: unitsOf(request),
    model: model.name,
    price: storePrice(model.price),
    policy: { revision: null, hash: null },
    lease_seconds: 0,
    expires_at: 0,
    settled,
    rerouted: model.name !== facts.model,
    shadow: shadowOf(world, request, decided.value),
  };
  const books = placeHold({ lineage: [plan, ...ancestors], account: state.budget?.account }, hold, isRetry);
  if (recorded.allowed) {
    transaction.put('hold', hold);
    return saveBooks(world, books);
  }
  // It was never made, so its worst case is all that is known of its cost.
  const cost = amount ?? 0n;
  world.note({ type: 'cost', side: 'after', amount: cost, estimated: cost });
  saveBooks(world, endHold(books, hold, { cost, failed: false, units: hold.units }));
}

function noteShadowCost({ context, note }: World, hold: ReplayedHold, end: CallEnd, cost: Money): void {
  if (!hold.shadow) return;
  const { tier, model } = hold.shadow;
  const other =
    model === null
      ? undefined
      : { ...hold, model, price: storePrice(modelNamed(context.policy, model).price) };
  note({ type: 'shadow_cost', tier, cost, if_active: other ? money(chargeFor(other, end).cost) : 0n });
}

/** A settlement, a release or an expiry. It ends the call where it ended then, so holds overlap as they did. */
export function replayEnd(world: World, { event, facts }: Recorded): void {
  const { context, transaction, note } = world;
  const hold = transaction.get('hold', facts.hold_id ?? '') as ReplayedHold | undefined;
  const recordedCost = money(facts.cost ?? '0');
  // A late settlement takes back the estimate that the expiry charged.
  const undone = facts.corrects_expiry ? money(facts.held ?? '0') : 0n;
  const settled = hold?.settled ?? world.settled;
  if (!settled)
    note({
      type: 'cost',
      side: 'before',
      amount: recordedCost - undone,
      estimated: (facts.estimated ? recordedCost : 0n) - undone,
    });
  if (!hold) return;

  const stated = settled || facts.cost_stated ? facts.cost : undefined;
  const end: CallEnd = {
    usage: facts.usage,
    cost: stated,
    failed: facts.failed,
    released: event === 'release',
  };
  const charge = chargeFor(hold, end);
  const cost = money(charge.cost);
  saveBooks(world, endHold(readBooks(context, transaction, hold), hold, endingOf(hold, end, cost)));
  if (event === 'expiry') transaction.put('hold', { ...hold, expired: true });
  else transaction.remove('hold', hold.id);
  if (settled) return;

  const takenBack = hold.expired ? money(hold.amount) : 0n;
  note({
    type: 'cost',
    side: 'after',
    amount: cost - takenBack,
    estimated: (charge.estimated || hold.rerouted ? cost : 0n) - takenBack,
  });
  if (event !== 'expiry') noteShadowCost(world, hold, end, cost);
}
