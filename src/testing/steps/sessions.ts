import type { SessionView, SwitchResult } from '../../engine/sessions/front-end.js';
import type { CreateSessionInput, SessionInput } from '../../engine/sessions/sessions.js';
import { actionKind, isRefused, record, resultOf } from '../actions.js';
import { earlier, expectMention, expectSame, expectThat, succeeded } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import type { StepGroup } from '../step.js';
import { taskOf } from './routing.js';

const state = scenarioState<{ id?: string; typed?: string }>(() => ({}));

export const PICK = actionKind<SwitchResult>('pick', 'When the user picks "sage"');
const TURN = actionKind('turn', 'When another turn is started alongside');

export function sessionOf(scenario: Scenario): SessionInput {
  return { session_id: earlier(state(scenario).id, 'Given a session on "atlas"') };
}

async function viewOf(scenario: Scenario): Promise<SessionView> {
  return succeeded(await scenario.driver.sessions.get(sessionOf(scenario)));
}

async function open(scenario: Scenario, model: string, more?: Partial<CreateSessionInput>): Promise<void> {
  const opened = await scenario.driver.sessions.create({ model, labels: taskOf(scenario).labels, ...more });
  state(scenario).id = succeeded(opened).session_id;
}

async function pick(scenario: Scenario, value: string, confirm_expensive_model?: boolean): Promise<void> {
  const outcome = await scenario.driver.sessions.pick({
    ...sessionOf(scenario),
    value,
    confirm_expensive_model,
  });
  state(scenario).typed = value;
  record(scenario, PICK, outcome);
}

async function endTurn(scenario: Scenario, history_tokens?: number): Promise<void> {
  succeeded(await scenario.driver.sessions.endTurn({ ...sessionOf(scenario), history_tokens }));
}

async function startNextTurn(scenario: Scenario): Promise<void> {
  await endTurn(scenario);
  succeeded(await scenario.driver.sessions.startTurn(sessionOf(scenario)));
}

async function expectNotices(scenario: Scenario, ...expected: string[]): Promise<void> {
  const codes = (await viewOf(scenario)).notices.map(({ code }) => code);
  expectSame('The list of notices', codes, expected);
}

async function expectNoSwitch(scenario: Scenario): Promise<void> {
  expectSame('The pending switch', (await viewOf(scenario)).pending_model_switch, null);
}

export const sessionSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given('a session on {holdpoint-string}', step('atlas', open));
  Given(
    'a session on {holdpoint-string} with {holdpoint-count} tokens of history',
    step('sage', '150,000', (scenario, model: string, history_tokens: number) =>
      open(scenario, model, { history_tokens }),
    ),
  );
  Given(
    'a session on {holdpoint-string} for the plan {holdpoint-string}',
    step('atlas', 'monday', (scenario, model: string, plan: string) => open(scenario, model, { plan })),
  );
  Given('a turn is running', step(startNextTurn));

  When('the user picks {holdpoint-string}', step('sage', pick));
  When(
    'the user picks {holdpoint-string} and confirms',
    step('sage', (scenario, value: string) => pick(scenario, value, true)),
  );
  When(
    'the user confirms',
    step((scenario) => pick(scenario, earlier(state(scenario).typed, 'When the user picks "sage"'), true)),
  );
  When('the turn ends', step(endTurn));
  When('the turn ends with {holdpoint-count} tokens of history', step('150,000', endTurn));
  When('the next turn starts', step(startNextTurn));
  When(
    'another turn is started alongside',
    step(async (scenario) =>
      record(scenario, TURN, await scenario.driver.sessions.startTurn(sessionOf(scenario))),
    ),
  );

  Then(
    'the user is asked to confirm',
    step((scenario) => {
      const { confirm_required, deferred } = resultOf(scenario, PICK);
      expectThat(confirm_required && !deferred, 'The pick was accepted with no question asked.');
    }),
  );
  Then(
    'the user is not asked to confirm',
    step((scenario) => {
      const { confirm_required, confirm_message } = resultOf(scenario, PICK);
      expectThat(!confirm_required && confirm_message === '', `The user was asked: ${confirm_message}`);
    }),
  );
  Then(
    'the question mentions {holdpoint-string}',
    step('may train', (scenario, words: string) =>
      expectMention('The question', resultOf(scenario, PICK).confirm_message, words),
    ),
  );
  Then('the pick is refused with {holdpoint-string}', step('unknown_model', isRefused(PICK)));
  Then('the turn is refused with {holdpoint-string}', step('conflict', isRefused(TURN)));
  Then(
    'the session is on {holdpoint-string}',
    step('atlas', async (scenario, model: string) =>
      expectSame("The session's model", (await viewOf(scenario)).model, model),
    ),
  );
  Then(
    'the switch is deferred',
    step((scenario) => expectThat(resultOf(scenario, PICK).deferred, 'The switch was not deferred.')),
  );
  Then(
    'a switch to {holdpoint-string} is pending',
    step('sage', async (scenario, model: string) =>
      expectSame('The pending model', (await viewOf(scenario)).pending_model_switch?.model, model),
    ),
  );
  Then(
    'the pending switch shows the provider {holdpoint-string}',
    step('bazaar', async (scenario, provider: string) =>
      expectSame('The provider', (await viewOf(scenario)).pending_model_switch?.display_provider, provider),
    ),
  );
  Then('no switch is pending', step(expectNoSwitch));
  Then(
    'the switch is dropped with {holdpoint-string}',
    step('consent_required', async (scenario, code: string) => {
      await expectNotices(scenario, code);
      await expectNoSwitch(scenario);
    }),
  );
  Then('the session has the notice {holdpoint-string}', step('model_changed', expectNotices));
  Then('the session has no notice', step(expectNotices));
  Then(
    'the notice mentions {holdpoint-string}',
    step('$60.00', async (scenario, words: string) => {
      const { notices } = await viewOf(scenario);
      expectMention('The notice', notices.map(({ message }) => message).join('\n'), words);
    }),
  );
};
