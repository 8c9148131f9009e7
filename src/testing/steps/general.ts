import { parseData } from '../../policy/data-file.js';
import { expectMention, expectRefused, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import { amendPolicy } from '../scenario-policy.js';
import { given, type Step, then, when } from '../step.js';

export function changePolicy(scenario: Scenario, change: unknown): void {
  scenario.policy = amendPolicy(scenario.policy, change, scenario.limits);
}

function changePolicyByText(scenario: Scenario, text: string): void {
  changePolicy(scenario, succeeded(parseData(text, 'the text of this step', scenario.limits)));
}

export const generalSteps: Step[] = [
  given('the policy says:', 'the policy says:\n"""\nrouting: { mode: shadow }\n"""', changePolicyByText),
  when(
    'the policy is changed to say:',
    'the policy is changed to say:\n"""\nmodels: { sage: { price: { input: 60 } } }\n"""',
    changePolicyByText,
  ),
  when('{duration} pass(es)', '30 minutes pass', ({ clock }, seconds: number) => {
    clock.time += seconds * 1000;
  }),
  then('the refusal mentions {string}', 'the refusal mentions "max_steps"', (scenario, words: string) =>
    expectMention('The refusal', expectRefused(scenario).message, words),
  ),
];
