import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import * as rules from '../../core/sessions/decide.js';
import { decided, type Decision, type Scope } from '../../core/decision.js';
import { idSchema } from '../../core/input.js';
import { labelsSchema } from '../../core/labels.js';
import { countSchema } from '../../core/plans/guardrails.js';
import { accept, mapOutcome, type Outcome } from '../../core/refusal.js';
import type { ModelPick, Session } from '../../core/sessions/session.js';
import type { State } from '../../core/state.js';
import type { Context } from '../context.js';
import { execute } from '../execute.js';
import { parsePick, type SessionView, type SwitchResult, viewSession, viewSwitch } from './front-end.js';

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

/** A pick by an alias is a pick of its model. */
function readPick({ policy }: Context, typed: string): Outcome<ModelPick> {
  return mapOutcome(parsePick(typed), (pick) => ({ ...pick, model: policy.models.resolve(pick.model) }));
}

function viewed({ clock }: Context, outcome: Outcome<Session>): Outcome<SessionView> {
  return mapOutcome(outcome, (session) => viewSession(session, clock.now()));
}

export async function createSession(
  context: Context,
  input: CreateSessionInput,
): Promise<Outcome<SessionView>> {
  const { model, confirm_expensive_model: confirmed = false, history_tokens = 0, ...given } = input;
  const pick = readPick(context, model);
  if (!pick.ok) return pick;
  const command = { ...given, id: randomUUID(), pick: pick.value, confirmed, history_tokens };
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

export async function pickSessionModel(context: Context, input: PickInput): Promise<Outcome<SwitchResult>> {
  const [pick, confirmed] = [readPick(context, input.value), input.confirm_expensive_model ?? false];
  const picked = await withSession(context, input, (...given) => rules.decidePick(...given, pick, confirmed));
  return mapOutcome(picked, viewSwitch);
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
