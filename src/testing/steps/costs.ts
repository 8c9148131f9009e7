import { expectAllowed, expectRefused, expectSame } from '../expect.js';
import { scenarioState } from '../scenario.js';
import { type PublishedStep, type Table, then, when } from '../step.js';
import { nestedValues } from '../tables.js';

const state = scenarioState<{ cost?: string }>(() => ({}));

export const costSteps: PublishedStep[] = [
  when(
    '{string} reports this usage:',
    '"atlas" reports this usage:\n| prompt_tokens | 10000 |\n| prompt_tokens_details.cached_tokens | 9000 |',
    async (scenario, model: string, table: Table) => {
      state(scenario).cost = scenario.attempt(await scenario.driver.cost(model, nestedValues(table)));
    },
  ),
  then('it costs {money}', 'it costs $0.0057', (scenario, amount: string) => {
    expectAllowed(scenario);
    expectSame('The cost', state(scenario).cost, amount);
  }),
  then('the pricing is refused with {string}', 'the pricing is refused with "price_unknown"', expectRefused),
];
