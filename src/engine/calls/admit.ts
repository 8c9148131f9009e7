import { type Admission, admitCall, type CallState } from '../../core/calls/admit.js';
import { type Hold, placeHold } from '../../core/calls/hold.js';
import type { CallRequest } from '../../core/calls/request.js';
import { accountId, emptyAccount } from '../../core/costs/budget.js';
import { storePrice } from '../../core/costs/stored-price.js';
import { type Dollars, dollars } from '../../core/money.js';
import type { Lineage } from '../../core/plans/plan.js';
import { stampOf } from '../../core/policy.js';
import { accept, type Outcome, type Refused, refuse } from '../../core/refusal.js';
import { describeWarnings } from '../../core/sessions/guards.js';
import { suggestion } from '../../core/suggest.js';
import { ask, useGrants } from '../approvals.js';
import { denial, recordDecision } from '../audit/chain.js';
import type { Context } from '../context.js';
import { newId } from '../ids.js';
import { openLineage, planKeys, saveAncestors, started } from '../lineage.js';
import type { RecordKey } from '../records.js';
import type { Transaction } from '../store.js';
import { expireHolds } from './settle.js';
import { enterSession, runInSession } from './session-turn.js';

/** Leave to make one call. */
export interface Ticket {
  readonly hold_id: string;
  readonly model: string;
  /** The model's name at its provider. */
  readonly model_id: string;
  readonly provider: string | null;
  readonly source: Admission['source'];
  /** The output limit to send: the caller's own, or else the one that the budget needs, if any. */
  readonly max_output_tokens: number | undefined;
  readonly held: Dollars;
}

export interface AdmittedCall {
  readonly ticket: Ticket;
  readonly hold: Hold;
}

/** Made before the transaction, which may run more than once. */
interface Prepared {
  readonly holdId: string;
  readonly approvalId: string;
  readonly account: string | undefined;
}

/** Enough of a request to decide it again later, and nothing of what it says. */
function factsOf(
  { plan, parent, needs = {}, hold_seconds, ...request }: CallRequest,
  { lineage, session }: CallState,
): object {
  const { tool_calling, reasoning, vision, min_context_tokens, length } = needs;
  return {
    request: {
      ...request,
      needs: { tool_calling, reasoning, vision, min_context_tokens, length_at_most: length?.at_most },
    },
    parent: lineage[1]?.id,
    session_model: session?.model,
  };
}

/** Uses an operator's grant for a guarded model, which then holds for the rest of the plan. */
function obtainConsent(
  context: Context,
  transaction: Transaction,
  lineage: Lineage,
  admission: Admission,
  id: string,
): Outcome<Lineage> {
  const { model, unconsented: warnings } = admission;
  const [first] = warnings;
  if (!first) return accept(lineage);
  const [own, ...ancestors] = lineage;
  const given = { model: model.name, warnings: warnings.map(({ message }) => message) };
  const approval = ask(context, transaction, {
    id,
    plan: own.id,
    action: 'use_model',
    arguments: given,
    rule: first.rule,
  });
  const consents = [...(own.consents ?? []), { model: model.name, warnings }];
  return (
    useGrants(
      transaction,
      [approval],
      'consent_required',
      () => `${describeWarnings(warnings)}\nIt needs consent.`,
    ) ?? accept([{ ...own, consents }, ...ancestors])
  );
}

function decideCall(
  context: Context,
  transaction: Transaction,
  request: CallRequest,
  prepared: Prepared,
): Outcome<AdmittedCall> {
  const now = context.clock.now();
  const session = enterSession(context, transaction, request.session_id);
  if (!session.ok) return session;
  const opened = openLineage(context, transaction, request);
  if (!opened.ok) return opened;
  const account =
    prepared.account === undefined
      ? undefined
      : (transaction.get('account', prepared.account) ?? emptyAccount(prepared.account));
  const budget = account && { name: request.budget ?? '', account };
  const state: CallState = { lineage: opened.value, budget, session: session.value, now };
  const facts = factsOf(request, state);
  const deny = (refused: Refused): Refused => {
    recordDecision(
      context,
      transaction,
      saveAncestors(transaction, opened.value),
      denial('call', refused.error, facts),
    );
    return refused;
  };

  const admitted = admitCall(context.policy, request, state);
  if (!admitted.ok) return deny(admitted);
  const lineage = obtainConsent(context, transaction, opened.value, admitted.value, prepared.approvalId);
  if (!lineage.ok) return deny(lineage);

  const { model, source, suggested, amount, output_limit, units, isRetry } = admitted.value;
  const hold: Hold = {
    id: prepared.holdId,
    plans: lineage.value.map(({ id }) => id),
    account: prepared.account,
    session: request.session_id,
    amount: dollars(amount ?? 0n),
    kind: request.kind,
    units,
    model: model.name,
    price: storePrice(model.price),
    policy: stampOf(context.policy),
    expires_at: now + request.hold_seconds * 1000,
  };
  const books = placeHold({ lineage: started(lineage.value, now), account }, hold, isRetry);
  transaction.put('hold', hold);
  if (books.account) transaction.put('account', books.account);
  if (session.value) runInSession(transaction, session.value, hold, now);
  const plan = saveAncestors(transaction, books.lineage);
  recordDecision(context, transaction, plan, {
    event: 'call',
    result: 'allowed',
    reason: `${isRetry ? 'A retry' : `Step ${plan.counters.steps}`} on "${model.name}", with $${hold.amount} held.`,
    facts: {
      ...facts,
      hold_id: hold.id,
      held: hold.amount,
      model: model.name,
      source,
      suggested,
      output_limit,
      is_retry: isRetry,
    },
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
  return accept({ ticket, hold });
}

function accountFor({ policy, clock }: Context, name: string | undefined): Outcome<string | undefined> {
  if (name === undefined) return accept(undefined);
  const budget = policy.budgets.get(name);
  if (budget) return accept(accountId(name, budget, clock.now()));
  const message = `The policy has no budget named "${name}".${suggestion(name, policy.budgets.keys())} Add it under budgets.`;
  return refuse('forbidden', message, { rule: 'budgets' });
}

/** One transaction checks every limit, holds the worst case and appends the audit entry. */
export async function admit(context: Context, request: CallRequest): Promise<Outcome<AdmittedCall>> {
  const account = accountFor(context, request.budget);
  if (!account.ok) return account;
  const prepared = { holdId: newId('hold'), approvalId: newId('apr'), account: account.value };
  const keys: RecordKey[] = [...planKeys(request), { kind: 'hold', id: prepared.holdId }];
  if (prepared.account !== undefined) keys.push({ kind: 'account', id: prepared.account });
  if (request.session_id !== undefined) keys.push({ kind: 'session', id: request.session_id });
  const attempt = (): Promise<Outcome<AdmittedCall>> =>
    context.store.transact(keys, (transaction) => decideCall(context, transaction, request, prepared));

  const first = await attempt();
  // Money that is held for a dead owner will not come back, so the caller must not be told to wait for it.
  return !first.ok && first.error.code === 'budget_held' && (await expireHolds(context)) > 0
    ? attempt()
    : first;
}
