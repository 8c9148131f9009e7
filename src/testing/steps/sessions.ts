import type { SessionView } from '../../core/sessions/session.js';
import type { SwitchResult } from '../../core/sessions/switch.js';
import type { CreateSessionInput, SessionInput } from '../../engine/sessions/sessions.js';
import {
  earlier,
  expectAllowed,
  expectMention,
  expectRefused,
  expectSame,
  expectThat,
  succeeded,
} from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { given, type PublishedStep, then, when } from '../step.js';

const state = scenarioState<{ id?: string; typed?: string; result?: SwitchResult }>(() => ({}));

export function sessionOf(scenario: Scenario): SessionInput {
  return { session_id: earlier(state(scenario).id, 'Given a session on "atlas"') };
}

async function viewOf(scenario: Scenario): Promise<SessionView> {
  return succeeded(await scenario.driver.sessions.get(sessionOf(scenario)));
}

async function open(scenario: Scenario, input: CreateSessionInput): Promise<void> {
  state(scenario).id = succeeded(await scenario.driver.sessions.create(input)).session_id;
}

async function pick(scenario: Scenario, value: string, confirm_expensive_model?: boolean): Promise<void> {
  const outcome = await scenario.driver.sessions.pick({
    ...sessionOf(scenario),
    value,
    confirm_expensive_model,
  });
  Object.assign(state(scenario), { typed: value, result: scenario.attempt(outcome) });
}

function resultOf(scenario: Scenario): SwitchResult {
  expectAllowed(scenario);
  return earlier(state(scenario).result, 'When the user picks "sage"');
}

async function startNextTurn(scenario: Scenario): Promise<void> {
  succeeded(await scenario.driver.sessions.endTurn(sessionOf(scenario)));
  succeeded(await scenario.driver.sessions.startTurn(sessionOf(scenario)));
}

export const sessionSteps: PublishedStep[] = [
  given('a session on "atlas"', (scenario, model: string) => open(scenario, { model })),
  given(
    'a session on "sage" with 150,000 tokens of history',
    (scenario, model: string, history_tokens: number) => open(scenario, { model, history_tokens }),
  ),
  given('a session on "atlas" for the plan "monday"', (scenario, model: string, plan: string) =>
    open(scenario, { model, plan }),
  ),
  given('a turn is running', startNextTurn),

  when('the user picks "sage"', pick),
  when('the user picks "sage" and confirms', (scenario, value: string) => pick(scenario, value, true)),
  when('the user confirms', (scenario) =>
    pick(scenario, earlier(state(scenario).typed, 'When the user picks "sage"'), true),
  ),
  when('the turn ends', async (scenario) =>
    succeeded(await scenario.driver.sessions.endTurn(sessionOf(scenario))),
  ),
  when('the turn ends with 150,000 tokens of history', async (scenario, history_tokens: number) =>
    succeeded(await scenario.driver.sessions.endTurn({ ...sessionOf(scenario), history_tokens })),
  ),
  when('the next turn starts', startNextTurn),
  when('another turn is started alongside', async (scenario) =>
    scenario.attempt(await scenario.driver.sessions.startTurn(sessionOf(scenario))),
  ),

  then('the user is asked to confirm', (scenario) => {
    const { confirm_required, deferred } = resultOf(scenario);
    expectThat(confirm_required && !deferred, 'The pick was accepted with no question asked.');
  }),
  then('the user is not asked to confirm', (scenario) => {
    const { confirm_required, confirm_message } = resultOf(scenario);
    expectThat(!confirm_required && confirm_message === '', `The user was asked: ${confirm_message}`);
  }),
  then('the question mentions "may train"', (scenario, words: string) =>
    expectMention('The question', resultOf(scenario).confirm_message, words),
  ),
  then('the pick/turn is refused with {string}', 'the pick is refused with "unknown_model"', expectRefused),
  then('the session is on "atlas"', async (scenario, model: string) =>
    expectSame("The session's model", (await viewOf(scenario)).model, model),
  ),
  then('the switch is deferred', (scenario) =>
    expectThat(resultOf(scenario).deferred, 'The switch was not deferred.'),
  ),
  then('a switch to "sage" is pending', async (scenario, model: string) =>
    expectSame('The pending model', (await viewOf(scenario)).pending_model_switch?.model, model),
  ),
  then('the pending switch shows the provider "bazaar"', async (scenario, provider: string) =>
    expectSame('The provider', (await viewOf(scenario)).pending_model_switch?.display_provider, provider),
  ),
  then('no switch is pending', async (scenario) =>
    expectSame('The pending switch', (await viewOf(scenario)).pending_model_switch, null),
  ),
  then('the switch is dropped with "consent_required"', async (scenario, code: string) => {
    const { notices, pending_model_switch } = await viewOf(scenario);
    const codes = notices.map((notice) => notice.code);
    expectSame('The list of notices', codes, [code]);
    expectSame('The pending switch', pending_model_switch, null);
  }),
  then('the notice mentions "$60.00"', async (scenario, words: string) => {
    const { notices } = await viewOf(scenario);
    expectMention('The notice', notices.map(({ message }) => message).join('\n'), words);
  }),
];
