import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { idSchema } from '../core/names.js';
import { countSchema } from '../core/plans/guardrails.js';
import { accept, type Outcome, type Refused, refuse } from '../core/refusal.js';
import { type Session, type SessionView, viewSession } from '../core/sessions/session.js';
import { openSession, pickModel, type SwitchResult } from '../core/sessions/switch.js';
import { DEFAULT_TURN_SECONDS, endTurn, startTurn } from '../core/sessions/turn.js';
import type { Context } from './context.js';
import { checkInput } from './input.js';
import type { Transaction } from './store.js';

const pickText = z.string().max(1000);

const createSchema = z.strictObject({
  model: pickText,
  confirm_expensive_model: z.boolean().optional(),
  history_tokens: countSchema.optional(),
});
const getSchema = z.strictObject({ session_id: idSchema });
const pickSchema = getSchema.extend({ value: pickText, confirm_expensive_model: z.boolean().optional() });
const startTurnSchema = getSchema.extend({ timeout_seconds: z.number().positive().max(86_400).optional() });
const endTurnSchema = getSchema.extend({ history_tokens: countSchema.optional() });

export type CreateSessionInput = z.input<typeof createSchema>;
export type SessionInput = z.input<typeof getSchema>;
export type PickInput = z.input<typeof pickSchema>;
export type StartTurnInput = z.input<typeof startTurnSchema>;
export type EndTurnInput = z.input<typeof endTurnSchema>;

function refuseUnknownSession(id: string): Refused {
  return refuse('not_found', `There is no session "${id}". Create one first.`);
}

async function withSession<Input extends SessionInput, T>(
  context: Context,
  checked: Outcome<Input>,
  decide: (session: Session, input: Input, transaction: Transaction) => Outcome<T>,
): Promise<Outcome<T>> {
  if (!checked.ok) return checked;
  const id = checked.value.session_id;
  return context.store.transact([{ kind: 'session', id }], (transaction) => {
    const session = transaction.get('session', id);
    return session ? decide(session, checked.value, transaction) : refuseUnknownSession(id);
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
  const { model, confirm_expensive_model = false, history_tokens = 0 } = checked.value;
  const id = randomUUID();
  const session = openSession(context.policy, id, {
    raw: model,
    confirmed: confirm_expensive_model,
    historyTokens: history_tokens,
  });
  if (!session.ok) return session;
  return context.store.transact([{ kind: 'session', id }], (transaction) =>
    save(context, transaction, session.value),
  );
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
    if (!picked.ok) return picked;
    if (picked.value.session !== session) transaction.put('session', picked.value.session);
    return accept(picked.value.result);
  });
}

export function startSessionTurn(context: Context, input: StartTurnInput): Promise<Outcome<SessionView>> {
  return withSession(
    context,
    checkInput('The request', startTurnSchema, input),
    (session, turn, transaction) => {
      const turnSeconds = turn.timeout_seconds ?? DEFAULT_TURN_SECONDS;
      const started = startTurn(context.policy, session, { now: context.clock.now(), turnSeconds });
      return started.ok ? save(context, transaction, started.value) : started;
    },
  );
}

export function endSessionTurn(context: Context, input: EndTurnInput): Promise<Outcome<SessionView>> {
  return withSession(context, checkInput('The request', endTurnSchema, input), (session, turn, transaction) =>
    save(context, transaction, endTurn(session, turn.history_tokens)),
  );
}
