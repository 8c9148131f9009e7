import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { reachesSession } from '../core/access/reach.js';
import { idSchema } from '../core/names.js';
import { countSchema } from '../core/plans/guardrails.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import { isRunning, type Session, type SessionView, viewSession } from '../core/sessions/session.js';
import { applyPending, openSession, pickModel, type SwitchResult } from '../core/sessions/switch.js';
import { DEFAULT_TURN_SECONDS, endTurn, startTurn } from '../core/sessions/turn.js';
import { type Decision, denial, recordDecision } from './audit/chain.js';
import type { Context } from './context.js';
import { checkInput } from './input.js';
import { openLineage, planOrNew } from './lineage.js';
import type { Transaction } from './store.js';

const pickText = z.string().max(1000);

export const createSchema = z.strictObject({
  model: pickText,
  plan: idSchema.optional(),
  confirm_expensive_model: z.boolean().optional(),
  history_tokens: countSchema.optional(),
});
export const getSchema = z.strictObject({ session_id: idSchema });
export const pickSchema = getSchema.extend({
  value: pickText,
  confirm_expensive_model: z.boolean().optional(),
});
export const startTurnSchema = getSchema.extend({
  timeout_seconds: z.number().positive().max(86_400).optional(),
});
export const endTurnSchema = getSchema.extend({ history_tokens: countSchema.optional() });

export type CreateSessionInput = z.input<typeof createSchema>;
export type SessionInput = z.input<typeof getSchema>;
export type PickInput = z.input<typeof pickSchema>;
export type StartTurnInput = z.input<typeof startTurnSchema>;
export type EndTurnInput = z.input<typeof endTurnSchema>;

export function findSession({ caller }: Context, transaction: Transaction, id: string): Outcome<Session> {
  const session = transaction.get('session', id);
  if (session && !reachesSession(caller, session))
    return refuse('forbidden', `The session "${id}" is another key's. Create one of your own.`);
  return session ? accept(session) : refuse('not_found', `There is no session "${id}". Create one first.`);
}

const SWITCH = 'model_switch';

function recordSwitch(
  context: Context,
  transaction: Transaction,
  { id, plan, model }: Session,
  decision: Decision,
): void {
  if (plan === undefined) return;
  const facts = { ...decision.facts, session_id: id, from_model: model };
  recordDecision(context, transaction, planOrNew(context, transaction, plan), { ...decision, facts });
}

/** What happens between two turns: the pending pick is applied or dropped. The caller saves the session. */
export function applyPendingPick(context: Context, transaction: Transaction, session: Session): Session {
  const after = applyPending(context.policy, session);
  if (!session.pending) return after;
  const { model } = session.pending.pick;
  const [notice] = after.notices;
  recordSwitch(context, transaction, session, {
    event: SWITCH,
    result: notice ? 'denied' : 'allowed',
    reason: notice?.message ?? `The pending switch to "${model}" was applied.`,
    facts: { model, code: notice?.code },
  });
  return after;
}

async function withSession<Input extends SessionInput, T>(
  context: Context,
  checked: Outcome<Input>,
  decide: (session: Session, input: Input, transaction: Transaction) => Outcome<T>,
): Promise<Outcome<T>> {
  if (!checked.ok) return checked;
  const id = checked.value.session_id;
  return context.store.transact([{ kind: 'session', id }], (transaction) => {
    const session = findSession(context, transaction, id);
    return session.ok ? decide(session.value, checked.value, transaction) : session;
  });
}

function save({ clock }: Context, transaction: Transaction, session: Session): Outcome<SessionView> {
  transaction.put('session', session);
  return accept(viewSession(session, clock.now()));
}

export async function createSession(
  context: Context,
  input: CreateSessionInput,
): Promise<Outcome<SessionView>> {
  const checked = checkInput('The new session', createSchema, input);
  if (!checked.ok) return checked;
  const {
    model,
    plan = context.caller.plan,
    confirm_expensive_model = false,
    history_tokens = 0,
  } = checked.value;
  const id = randomUUID();
  const session = openSession(context.policy, id, {
    raw: model,
    confirmed: confirm_expensive_model,
    historyTokens: history_tokens,
  });
  if (!session.ok) return session;
  return context.store.transact([{ kind: 'session', id }], (transaction) => {
    const lineage = plan === undefined ? undefined : openLineage(context, transaction, { plan });
    if (lineage && !lineage.ok) return lineage;
    if (lineage) transaction.put('plan', lineage.value[0]);
    return save(context, transaction, { ...session.value, plan, owner: context.caller.name });
  });
}

export function getSession(context: Context, input: SessionInput): Promise<Outcome<SessionView>> {
  return withSession(context, checkInput('The request', getSchema, input), (session) =>
    accept(viewSession(session, context.clock.now())),
  );
}

export function pickSessionModel(context: Context, input: PickInput): Promise<Outcome<SwitchResult>> {
  return withSession(context, checkInput('The pick', pickSchema, input), (session, pick, transaction) => {
    const confirmed = pick.confirm_expensive_model ?? false;
    const picked = pickModel(context.policy, session, {
      raw: pick.value,
      confirmed,
      now: context.clock.now(),
    });
    if (!picked.ok) {
      recordSwitch(context, transaction, session, denial(SWITCH, picked.error));
      return picked;
    }
    const { result, warnings } = picked.value;
    if (!result.confirm_required) transaction.put('session', picked.value.session);
    recordSwitch(context, transaction, session, {
      event: SWITCH,
      result: result.confirm_required ? 'denied' : 'allowed',
      rule: warnings[0]?.rule,
      reason:
        result.confirm_message ||
        `The switch to "${result.value}" was ${result.deferred ? 'deferred' : 'applied'}.`,
      facts: { model: result.value, confirmed, deferred: result.deferred, warnings },
    });
    return accept(result);
  });
}

export function startSessionTurn(context: Context, input: StartTurnInput): Promise<Outcome<SessionView>> {
  return withSession(
    context,
    checkInput('The request', startTurnSchema, input),
    (session, turn, transaction) => {
      const now = context.clock.now();
      if (isRunning(session, now)) {
        return refuse(
          'conflict',
          'A turn is already running in this session. End it before starting the next.',
        );
      }
      const ready = applyPendingPick(context, transaction, session);
      return save(context, transaction, startTurn(ready, now, turn.timeout_seconds ?? DEFAULT_TURN_SECONDS));
    },
  );
}

export function endSessionTurn(context: Context, input: EndTurnInput): Promise<Outcome<SessionView>> {
  return withSession(context, checkInput('The request', endTurnSchema, input), (session, turn, transaction) =>
    save(context, transaction, endTurn(session, turn.history_tokens)),
  );
}
