import { expectSame, expectThat } from './expect.js';
import { noteRefusal } from './names.js';
import type { Action, ActionOutcome, Scenario, StepRefusal } from './scenario.js';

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
  const { actions, keywords } = scenario;
  if (!outcome.ok) noteRefusal(scenario, outcome.error);
  actions.push({
    kind: kind.name,
    outcome,
    setUpAt: scenario.running === 'Given' ? keywords.length : undefined,
  });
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

/** Why the latest action of this kind was refused, or null if it was allowed. */
export function refusalOf(scenario: Scenario, kinds: Kinds): StepRefusal | null {
  const { outcome } = latest(scenario, kinds);
  return outcome.ok ? null : outcome.error;
}

function expectNoRefusal(scenario: Scenario, kinds: Kinds): void {
  const refusal = refusalOf(scenario, kinds);
  expectThat(refusal === null, `It was refused with "${refusal?.code}": ${refusal?.message}`);
}

/** What the latest action of this kind gave. Fails if it was refused. */
export function resultOf<T>(scenario: Scenario, kind: ActionKind<T>): T {
  expectNoRefusal(scenario, kind);
  const outcome = scenario.actions.findLast((action) => action.kind === kind.name)?.outcome;
  expectThat(
    outcome?.ok,
    `There is nothing to go on yet. Put a step before this one, such as: ${kind.example}`,
  );
  return outcome.value as T;
}

/** A `Given` fails unless its action is allowed, so that verdict says nothing about a `When` after it. */
export function expectAllowed(scenario: Scenario, kinds: Kinds): void {
  const { kind, setUpAt } = latest(scenario, kinds);
  expectThat(
    setUpAt === undefined || !scenario.keywords.includes('When', setUpAt),
    `The latest ${kind} only set the scene, and the When step after it made no ${kind}. Check what that step did, or put a step before this one, such as: ${[kinds].flat()[0]?.example}`,
  );
  expectNoRefusal(scenario, kinds);
}

const checked = new WeakSet<StepRefusal>();

/** Why the latest action of this kind was refused, unless a step has checked that refusal. */
export function uncheckedRefusal({ actions }: Scenario, { name }: ActionKind): StepRefusal | undefined {
  const outcome = actions.findLast(({ kind }) => kind === name)?.outcome;
  return outcome?.ok === false && !checked.has(outcome.error) ? outcome.error : undefined;
}

export function expectRefused(scenario: Scenario, kinds: Kinds, code?: string): StepRefusal {
  const refusal = refusalOf(scenario, kinds);
  expectThat(refusal, 'It should have been refused, but it was allowed.');
  checked.add(refusal);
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
