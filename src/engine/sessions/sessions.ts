import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import * as rules from '../../core/sessions/decide.js';
import { decided, type Decision, type Scope } from '../../core/decision.js';
import { checkInput, idSchema } from '../../core/input.js';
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

async function withSession<Input extends SessionInput, T>(
  context: Context,
  checked: Outcome<Input>,
  decide: (scope: Scope, session: Session, input: Input, state: State) => Decision<Outcome<T>>,
): Promise<Outcome<T>> {
  if (!checked.ok) return checked;
  const id = checked.value.session_id;
  return execute(context, [{ kind: 'session', id }], (scope, state) => {
    const session = rules.findSession(scope, state, id);
    return session.ok ? decide(scope, session.value, checked.value, state) : decided(session);
  });
}

function viewed({ clock }: Context, outcome: Outcome<Session>): Outcome<SessionView> {
  return mapOutcome(outcome, (session) => viewSession(session, clock.now()));
}

export async function createSession(
  context: Context,
  input: CreateSessionInput,
): Promise<Outcome<SessionView>> {
  const checked = checkInput('The new session', createSchema, input);
  if (!checked.ok) return checked;
  const { model, plan, labels, confirm_expensive_model = false, history_tokens = 0 } = checked.value;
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
  const checked = checkInput('The request', getSchema, input);
  return viewed(context, await withSession(context, checked, (_scope, session) => decided(accept(session))));
}

export function pickSessionModel(context: Context, input: PickInput): Promise<Outcome<SwitchResult>> {
  return withSession(context, checkInput('The pick', pickSchema, input), (scope, session, pick, state) =>
    rules.decidePick(scope, state, session, {
      raw: pick.value,
      confirmed: pick.confirm_expensive_model ?? false,
    }),
  );
}

export async function startSessionTurn(
  context: Context,
  input: StartTurnInput,
): Promise<Outcome<SessionView>> {
  const checked = checkInput('The request', startTurnSchema, input);
  const outcome = await withSession(context, checked, (scope, session, turn, state) =>
    rules.decideTurnStart(scope, state, session, turn.timeout_seconds),
  );
  return viewed(context, outcome);
}

export async function endSessionTurn(context: Context, input: EndTurnInput): Promise<Outcome<SessionView>> {
  const checked = checkInput('The request', endTurnSchema, input);
  const outcome = await withSession(context, checked, (_scope, session, turn) =>
    rules.decideTurnEnd(session, turn.history_tokens),
  );
  return viewed(context, outcome);
}
