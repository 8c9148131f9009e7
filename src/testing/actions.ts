import { expectSame, expectThat } from './expect.js';
import { noteRefusal } from './names.js';
import {
  type Action,
  type ActionOutcome,
  type Scenario,
  scenarioState,
  type StepRefusal,
} from './scenario.js';

/** A kind of thing that a scenario can try, such as a call or a pick. `T` is what it gives when it is allowed. */
export interface ActionKind<T = unknown> {
  readonly name: string;
  /** A step that tries it. */
  readonly example: string;
  /** Never set: it only carries the type. */
  readonly result?: T;
}

export function actionKind<T = unknown>(name: string, example: string): ActionKind<T> {
  return { name, example };
}

/** For a phrase that names no kind, such as "the refusal". */
export const ANY_ACTION: readonly ActionKind[] = [];

type Kinds = ActionKind | readonly ActionKind[];

/** Notes how an action ended, for the steps that check it. */
export function record<T>(scenario: Scenario, kind: ActionKind<T>, outcome: ActionOutcome<T>): T | undefined {
  if (!outcome.ok) noteRefusal(scenario, outcome.error);
  scenario.actions.push({ kind: kind.name, outcome, step: scenario.steps.length - 1 });
  return outcome.ok ? outcome.value : undefined;
}

function latest({ actions }: Scenario, kinds: Kinds): Action {
  const wanted = [kinds].flat();
  const action = actions.findLast(
    ({ kind }) => kind === undefined || wanted.length === 0 || wanted.some(({ name }) => name === kind),
  );
  expectThat(actions.length > 0, 'Nothing has been tried yet. Put a When step before this one.');
  expectThat(
    action,
    `This step checks the latest ${wanted[0]?.name}, and there has been none: the latest action is the ${actions.at(-1)?.kind}. Check that instead, or put a step before this one, such as: ${wanted[0]?.example}`,
  );
  return action;
}

/** The actions that a check has judged. */
export const judgedIn = scenarioState(() => new Set<Action>());

/** Whether a `When` has begun since. The steps that follow one with `And` are part of it. */
function isOvertaken({ steps }: Scenario, { step }: Action): boolean {
  return steps.some(
    ({ keyword }, index) => index > step && keyword === 'When' && steps[index - 1]?.keyword !== 'When',
  );
}

/** The latest action of this kind, for a check. One from before the latest `When` says nothing about that step. */
export function judge(scenario: Scenario, kinds: Kinds): Action {
  const action = latest(scenario, kinds);
  if (scenario.running !== 'Then') return action;
  const { kind = 'action' } = action;
  expectThat(
    !isOvertaken(scenario, action),
    `The latest ${kind} only set the scene, and the When step after it made no ${kind}. Check what that step did, or try the ${kind} again after it.`,
  );
  judgedIn(scenario).add(action);
  return action;
}

/** Why the latest action of this kind was refused, or null if it was allowed. */
export function refusalOf(scenario: Scenario, kinds: Kinds): StepRefusal | null {
  const { outcome } = judge(scenario, kinds);
  return outcome.ok ? null : outcome.error;
}

/** The same, for a check of how its approval stands now. A `When` that tried nothing may have changed that. */
export function standingRefusalOf(scenario: Scenario, kind: ActionKind): StepRefusal | null {
  const action = latest(scenario, kind);
  if (action !== scenario.actions.at(-1) || action.outcome.ok) return refusalOf(scenario, kind);
  judgedIn(scenario).add(action);
  return action.outcome.error;
}

function expectAllowed(scenario: Scenario, kinds: Kinds): void {
  const refusal = refusalOf(scenario, kinds);
  expectThat(refusal === null, `It was refused with "${refusal?.code}": ${refusal?.message}`);
}

/** What the latest action of this kind gave. Fails if it was refused. */
export function resultOf<T>(scenario: Scenario, kind: ActionKind<T>): T {
  expectAllowed(scenario, kind);
  const outcome = scenario.actions.findLast((action) => action.kind === kind.name)?.outcome;
  expectThat(
    outcome?.ok,
    `There is nothing to go on yet. Put a step before this one, such as: ${kind.example}`,
  );
  return outcome.value as T;
}

export function expectRefused(scenario: Scenario, kinds: Kinds, code?: string): StepRefusal {
  const refusal = refusalOf(scenario, kinds);
  expectThat(refusal, 'It should have been refused, but it was allowed.');
  if (code !== undefined) expectSame("The refusal's code", refusal.code, code, refusal.message);
  return refusal;
}

/** The whole of a step such as "the load is accepted". */
export const isAllowed =
  (kinds: Kinds) =>
  (scenario: Scenario): void =>
    expectAllowed(scenario, kinds);

/** The whole of a step such as "the load is refused", with or without a code. */
export const isRefused =
  (kinds: Kinds) =>
  (scenario: Scenario, code?: string): StepRefusal =>
    expectRefused(scenario, kinds, code);

/** The whole of a step such as "the metadata was loaded", which fails unless what it tries is allowed. */
export const hasDone =
  <Values extends unknown[]>(
    kind: ActionKind,
    run: (scenario: Scenario, ...values: Values) => Promise<void>,
  ) =>
  async (scenario: Scenario, ...values: Values): Promise<void> => {
    await run(scenario, ...values);
    resultOf(scenario, kind);
  };
