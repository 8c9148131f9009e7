import { parseData } from '../../policy/data-file.js';
import { ANY_ACTION, expectRefused } from '../actions.js';
import { expectMention, expectThat, succeeded } from '../expect.js';
import { amendPolicy } from '../scenario-policy.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup } from '../step.js';

function changePolicyByText(scenario: Scenario, text: string): void {
  const change = succeeded(parseData(text, 'the text of this step', scenario.limits));
  scenario.policy = amendPolicy(scenario.policy, change, scenario.limits);
}

export const generalSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given(
    'the policy says:',
    step('the policy says:\n"""\nrouting: { mode: shadow }\n"""', changePolicyByText),
  );
  When(
    'the policy is changed to say:',
    step(
      'the policy is changed to say:\n"""\nmodels: { sage: { price: { input: 60 } } }\n"""',
      changePolicyByText,
    ),
  );
  Given(
    'the time is {holdpoint-string}',
    step('the time is "2026-03-29T23:59:00+02:00"', ({ clock }, time: string) => {
      clock.time = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/.test(time) ? Date.parse(time) : NaN;
      expectThat(!Number.isNaN(clock.time), 'Give the time with its zone, like 2026-03-29T23:59:00+02:00.');
    }),
  );
  When(
    '{holdpoint-duration} pass(es)',
    step('30 minutes pass', ({ clock }, seconds: number) => {
      clock.time += seconds * 1000;
    }),
  );
  Then(
    'the refusal mentions {holdpoint-string}',
    step('the refusal mentions "max_steps"', (scenario, words: string) =>
      expectMention('The refusal', expectRefused(scenario, ANY_ACTION).message, words),
    ),
  );
};
