import type { CallKind } from '../../core/plans/guardrails.js';
import type { CallReport } from '../../gateway/self-reported.js';
import { agentOf, type CallDetails, makeCall, startCalls, ticketOf } from '../agent.js';
import { earlier, expectAllowed, expectRefused, expectSame, succeeded } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { given, type PublishedStep, type Table, then, when } from '../step.js';
import { nestedValues } from '../tables.js';
import { sessionOf } from './sessions.js';

const A_CENT = { worst_case: '0.01' };
const A_SHORT_CHAT = { input_tokens: 1000, max_output_tokens: 100 };

async function haveMade(scenario: Scenario, count: number, details: CallDetails): Promise<void> {
  for (let made = 0; made < count; made++) {
    await makeCall(scenario, details);
    expectAllowed(scenario);
  }
}

async function haveStarted(scenario: Scenario, details: CallDetails): Promise<void> {
  await startCalls(scenario, details);
  expectAllowed(scenario);
}

async function endCall(scenario: Scenario, report: CallReport): Promise<void> {
  succeeded(await scenario.driver.calls.settle(ticketOf(scenario).hold_id, report));
}

function admittedTicket(scenario: Scenario): ReturnType<typeof ticketOf> {
  expectAllowed(scenario);
  return ticketOf(scenario);
}

const state = scenarioState<{ cost?: string }>(() => ({}));

export const callSteps: PublishedStep[] = [
  given('the agent\'s calls are charged to the budget "support"', (scenario, name: string) => {
    agentOf(scenario).budget = name;
  }),
  given("the agent's calls name no budget", (scenario) => {
    agentOf(scenario).budget = undefined;
  }),
  given('the agent has spent $7.00', (scenario, worst_case: string) => haveMade(scenario, 1, { worst_case })),
  given('the agent has made {count} call(s)', 'the agent has made 2 calls', (scenario, count: number) =>
    haveMade(scenario, count, A_CENT),
  ),
  given(
    'the agent has made {count} {string} call(s)',
    'the agent has made 2 "image" calls',
    (scenario, count: number, kind: CallKind) => haveMade(scenario, count, { ...A_CENT, kind }),
  ),
  given('$8.00 is held for a call that is still running', (scenario, worst_case: string) =>
    haveStarted(scenario, { worst_case }),
  ),
  given('a call in the session is still running', (scenario) =>
    haveStarted(scenario, { ...A_SHORT_CHAT, ...sessionOf(scenario) }),
  ),

  when('the agent makes a call', (scenario) => makeCall(scenario, A_CENT)),
  when('the agent makes a call that could cost $3.00', (scenario, worst_case: string) =>
    makeCall(scenario, { worst_case }),
  ),
  when('the agent makes a(n) {string} call', 'the agent makes an "image" call', (scenario, kind: CallKind) =>
    makeCall(scenario, { ...A_CENT, kind }),
  ),
  when('the agent makes a call in the session', (scenario) =>
    makeCall(scenario, { ...A_SHORT_CHAT, ...sessionOf(scenario) }),
  ),
  when('the agent calls the model "sage"', (scenario, model: string) =>
    makeCall(scenario, { ...A_SHORT_CHAT, model }),
  ),
  when('the agent calls the "plan" tier', (scenario, tier: string) =>
    makeCall(scenario, { ...A_SHORT_CHAT, tier }),
  ),
  when(
    'the agent asks "atlas" for 3 answers of up to 1,000 tokens',
    (scenario, model: string, choices: number, max_output_tokens: number) =>
      startCalls(scenario, { model, choices, input_tokens: 0, max_output_tokens }),
  ),
  when('the agent retries the call', (scenario) => makeCall(scenario, { ...A_CENT, retry: true })),
  when('the agent asks for 4 images in one call', (scenario, images: number) =>
    startCalls(scenario, { ...A_CENT, kind: 'image', images }),
  ),
  when(
    'the agent starts a call to "atlas" with 10,000 tokens in and up to 500 out',
    (scenario, model: string, input_tokens: number, max_output_tokens: number) =>
      startCalls(scenario, { model, input_tokens, max_output_tokens }),
  ),
  when(
    'the agent starts a call to "atlas" with 10,000 tokens in and no output limit',
    (scenario, model: string, input_tokens: number) => startCalls(scenario, { model, input_tokens }),
  ),
  when(
    'the agent starts 20 calls at once that could each cost $0.30',
    (scenario, count: number, worst_case: string) => startCalls(scenario, { worst_case }, count),
  ),
  when('the running call ends at a cost of $0.40', (scenario, cost: string) => endCall(scenario, { cost })),
  when(
    'the running call ends after 900 tokens in and 100 out',
    (scenario, input_tokens: number, output_tokens: number) =>
      endCall(scenario, { usage: { input_tokens, output_tokens } }),
  ),
  when('the running call fails at no cost', async (scenario) =>
    succeeded(await scenario.driver.calls.release(ticketOf(scenario).hold_id)),
  ),

  then('the (tool )call is allowed', 'the call is allowed', expectAllowed),
  then(
    'the (tool )call is refused with {string}',
    'the call is refused with "budget_exhausted"',
    expectRefused,
  ),
  then('the call is refused because only $2.00 is free', (scenario, free: string) =>
    expectSame('The free money', expectRefused(scenario, 'budget_held').details?.free, free),
  ),
  then('the call is served by "atlas"', (scenario, model: string) =>
    expectSame('The model', admittedTicket(scenario).model, model),
  ),
  then("the call's output is limited to 9,000 tokens", (scenario, tokens: number) =>
    expectSame('The output limit', admittedTicket(scenario).max_output_tokens, tokens),
  ),
  then("the call's output is not limited", (scenario) =>
    expectSame('The output limit', admittedTicket(scenario).max_output_tokens, undefined),
  ),
  then('exactly {count} of them is/are allowed', 'exactly 3 of them are allowed', (scenario, count: number) =>
    expectSame('The number allowed', agentOf(scenario).allowed, count),
  ),
  then('no provider was called', (scenario) =>
    expectSame(
      'The number of calls that went through',
      earlier(agentOf(scenario).runs, 'When the agent makes a call'),
      0,
    ),
  ),

  when(
    '"atlas" reports this usage:\n| prompt_tokens | 10000 |\n| prompt_tokens_details.cached_tokens | 9000 |',
    async (scenario, model: string, table: Table) => {
      state(scenario).cost = scenario.attempt(await scenario.driver.cost(model, nestedValues(table)));
    },
  ),
  then('it costs $0.0057', (scenario, amount: string) => {
    expectAllowed(scenario);
    expectSame('The cost', state(scenario).cost, amount);
  }),
  then('the pricing is refused with "price_unknown"', expectRefused),
];
