import { amend } from '../../core/amend.js';
import { type CallState, checkCall } from '../../core/calls/admit.js';
import { type Hold, placeHold } from '../../core/calls/hold.js';
import type { CallRequest } from '../../core/calls/request.js';
import { storePrice } from '../../core/costs/stored-price.js';
import { dollars } from '../../core/money.js';
import { stampOf } from '../../core/policy.js';
import { accept, type Outcome, type Refused } from '../../core/refusal.js';
import { SHORT_REQUEST_TOKENS } from '../../core/routing/capabilities.js';
import { route } from '../../core/routing/route.js';
import type { RecordKey } from '../../core/state.js';
import { toolRulesOf } from '../../core/tools/tool-calls.js';
import { denial, recordDecision } from '../audit/chain.js';
import { budgetKeys, openBudget } from '../budgets.js';
import type { Context } from '../context.js';
import { newId } from '../ids.js';
import { openLineage, planKeys, saveAncestors, started } from '../lineage.js';
import type { Transaction } from '../store.js';
import { obtainConsent } from './consent.js';
import { expireHolds } from './lease.js';
import { enterSession, runInSession } from './session-turn.js';
import type { AdmittedCall } from './ticket.js';

type Recorded = Exclude<keyof CallRequest, 'plan' | 'parent' | 'hold_seconds'>;

/** Enough of a request to decide it again later, and nothing of what it says. */
function factsOf(request: CallRequest, budget: string | undefined, { lineage, session }: CallState): object {
  const { tool_calling, reasoning, vision, min_context_tokens, api, length } = request.needs ?? {};
  return {
    request: {
      kind: request.kind,
      tier: request.tier,
      model: request.model,
      worker_model: request.worker_model,
      pin: request.pin,
      fallback: request.fallback,
      session_id: request.session_id,
      task: request.task,
      alone: request.alone,
      budget,
      input_tokens: request.input_tokens,
      max_output_tokens: request.max_output_tokens,
      choices: request.choices,
      images: request.images,
      audio_seconds: request.audio_seconds,
      worst_case: request.worst_case,
      open_ended: request.open_ended,
      may_make_images: request.may_make_images,
      retry: request.retry,
      needs: {
        tool_calling,
        reasoning,
        vision,
        min_context_tokens,
        api,
        length_at_most: length?.at_most,
        length_counted: length?.counted,
      },
    } satisfies Record<Recorded, unknown>,
    parent: lineage[1]?.id,
    session: session && {
      model: session.model,
      display_provider: session.display_provider,
      consent: session.consent,
    },
  };
}

/** Reads all that bears on a call. `refused` is a refusal that the plan's audit trail should record. */
export function openCallState(
  context: Context,
  transaction: Transaction,
  request: CallRequest,
  session?: CallState['session'],
): Outcome<{ state: CallState; refused?: Refused }> {
  const lineage = openLineage(context, transaction, request);
  if (!lineage.ok) return lineage;
  const now = context.clock.now();
  const name = request.budget ?? lineage.value.find((plan) => plan.budget !== undefined)?.budget;
  const budget = openBudget(context, transaction, name, now);
  const state = { lineage: lineage.value, session, now, budget: budget.ok ? budget.value : undefined };
  return accept({ state, refused: budget.ok ? undefined : budget });
}

/** `holdId` is made before the transaction, which may run more than once. */
export function decideCall(
  context: Context,
  transaction: Transaction,
  request: CallRequest,
  holdId: string,
): Outcome<AdmittedCall> {
  const session = enterSession(context, transaction, request.session_id);
  if (!session.ok) return session;
  const planId = (request.alone && session.value?.plan) || request.plan;
  const call = planId === request.plan ? request : { ...request, plan: planId, alone: false };
  const opened = openCallState(context, transaction, call, session.value);
  if (!opened.ok) return opened;
  const { state } = opened.value;
  const { now, budget: { name: budgetName = request.budget, account } = {} } = state;
  const admitted = opened.value.refused ?? checkCall(context.policy, request, state);
  const facts = factsOf(request, budgetName, state);
  const deny = (refused: Refused): Refused => {
    recordDecision(context, transaction, saveAncestors(transaction, state.lineage), {
      ...denial('call', refused.error, facts),
      at: now,
    });
    return refused;
  };

  if (!admitted.ok) return deny(admitted);
  const lineage = obtainConsent(context, transaction, {
    request: call,
    admission: admitted.value,
    lineage: state.lineage,
    holdId,
  });
  if (!lineage.ok) return deny(lineage);

  const { model, source, suggested, amount, output_limit, units, isRetry, unconsented } = admitted.value;
  const hold: Hold = {
    id: holdId,
    plans: lineage.value.map(({ id }) => id),
    account: account?.id,
    session: request.session_id,
    amount: dollars(amount ?? 0n),
    kind: request.kind,
    units,
    model: model.name,
    price: storePrice(model.price),
    policy: stampOf(context.policy),
    lease_seconds: request.hold_seconds,
    expires_at: now + request.hold_seconds * 1000,
  };
  const books = placeHold({ lineage: started(lineage.value, now), account }, hold, isRetry);
  transaction.put('hold', hold);
  if (books.account) transaction.put('account', books.account);
  if (session.value) runInSession(transaction, session.value, hold, now);
  const plan = amend(saveAncestors(transaction, books.lineage), { budget: budgetName });
  recordDecision(context, transaction, plan, {
    event: 'call',
    at: now,
    result: 'allowed',
    reason: `${isRetry ? 'A retry' : `Step ${plan.counters.steps}`} on "${model.name}", with $${hold.amount} held.`,
    facts: Object.assign(facts, {
      hold_id: hold.id,
      held: hold.amount,
      model: model.name,
      source,
      suggested,
      output_limit,
      is_retry: isRetry,
      consented: unconsented.length > 0 ? unconsented : undefined,
    }),
  });
  const max_output_tokens = output_limit ?? request.max_output_tokens;
  const ticket = {
    hold_id: hold.id,
    model: model.name,
    model_id: model.id,
    provider: model.provider,
    source,
    max_output_tokens,
    held: hold.amount,
  };
  return accept({ ticket, hold, toolRules: toolRulesOf(context.policy, books.lineage) });
}

/** One transaction checks every limit, holds the worst case and appends the audit entry. */
export async function admitCall(context: Context, request: CallRequest): Promise<Outcome<AdmittedCall>> {
  // Counting tokens is slow, so any count that routing needs is made, and remembered, before the transaction.
  if ((request.needs?.length?.at_most ?? 0) > SHORT_REQUEST_TOKENS && request.session_id === undefined)
    route(context.policy, request);
  const holdId = newId('hold');
  const keys: RecordKey[] = [
    ...planKeys(request),
    ...budgetKeys(context, request.budget),
    { kind: 'hold', id: holdId, isNew: true },
  ];
  if (request.session_id !== undefined) keys.push({ kind: 'session', id: request.session_id });
  const attempt = (): Promise<Outcome<AdmittedCall>> =>
    context.store.transact(keys, (transaction) => decideCall(context, transaction, request, holdId));

  const first = await attempt();
  // Money that is held for a dead owner will not come back, so the caller must not be told to wait for it.
  return !first.ok && first.error.code === 'budget_held' && (await expireHolds(context)) > 0
    ? attempt()
    : first;
}
