import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import * as rules from '../../core/sessions/decide.js';
import { decided, type Decision, type Scope } from '../../core/decision.js';
import { idSchema } from '../../core/input.js';
import { labelsSchema } from '../../core/labels.js';
import { countSchema } from '../../core/plans/guardrails.js';
import { accept, mapOutcome, type Outcome } from '../../core/refusal.js';
import { type Session, type SessionView, viewSession } from '../../core/sessions/session.js';
import type { SwitchResult } from '../../core/sessions/switch.js';
import type { State } from '../../core/state.js';
import type { Context } from '../context.js';
import { execute } from '../execute.js';

const pickText = z.string().max(1000);

export const createSchema = z.strictObject({
  model: pickText,
  plan: idSchema.optional(),
  labels: labelsSchema.optional(),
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

function withSession<T>(
  context: Context,
  { session_id: id }: SessionInput,
  decide: (scope: Scope, state: State, session: Session) => Decision<Outcome<T>>,
): Promise<Outcome<T>> {
  return execute(context, [{ kind: 'session', id }], (scope, state) => {
    const session = rules.findSession(scope, state, id);
    return session.ok ? decide(scope, state, session.value) : decided(session);
  });
}

function viewed({ clock }: Context, outcome: Outcome<Session>): Outcome<SessionView> {
  return mapOutcome(outcome, (session) => viewSession(session, clock.now()));
}

export async function createSession(
  context: Context,
  input: CreateSessionInput,
): Promise<Outcome<SessionView>> {
  const { model, plan, labels, confirm_expensive_model = false, history_tokens = 0 } = input;
  const command = {
    id: randomUUID(),
    plan,
    labels,
    raw: model,
    confirmed: confirm_expensive_model,
    historyTokens: history_tokens,
  };
  const outcome = await execute(context, [{ kind: 'session', id: command.id }], (scope, state) =>
    rules.decideNewSession(scope, state, command),
  );
  return viewed(context, outcome);
}

export async function getSession(context: Context, input: SessionInput): Promise<Outcome<SessionView>> {
  return viewed(
    context,
    await withSession(context, input, (_scope, _state, session) => decided(accept(session))),
  );
}

export function pickSessionModel(context: Context, pick: PickInput): Promise<Outcome<SwitchResult>> {
  const { value: raw, confirm_expensive_model: confirmed = false } = pick;
  return withSession(context, pick, (...given) => rules.decidePick(...given, { raw, confirmed }));
}

export async function startSessionTurn(
  context: Context,
  turn: StartTurnInput,
): Promise<Outcome<SessionView>> {
  return viewed(
    context,
    await withSession(context, turn, (...given) => rules.decideTurnStart(...given, turn.timeout_seconds)),
  );
}

export async function endSessionTurn(context: Context, turn: EndTurnInput): Promise<Outcome<SessionView>> {
  return viewed(
    context,
    await withSession(context, turn, (_scope, _state, session) =>
      rules.decideTurnEnd(session, turn.history_tokens),
    ),
  );
}
