import { checkPolicy, type PolicyCheck } from '../../policy/check.js';
import { earlier, expectMention, expectSame, expectThat } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { type PublishedStep, then, when } from '../step.js';

const state = scenarioState<{ check?: PolicyCheck }>(() => ({}));

const checkOf = (scenario: Scenario): PolicyCheck =>
  earlier(state(scenario).check, 'When the tiers get a dry run');

function blockers(scenario: Scenario): string {
  const blocking = checkOf(scenario).diagnostics.filter(({ severity }) => severity !== 'warning');
  return blocking.map(({ message }) => message).join('\n');
}

export const dryRunSteps: PublishedStep[] = [
  when('the tiers get a dry run', 'the tiers get a dry run', (scenario) => {
    state(scenario).check = checkPolicy(scenario.policy.source, scenario.limits);
  }),
  then('the dry run passes', 'the dry run passes', (scenario) =>
    expectThat(blockers(scenario) === '', `It is blocked: ${blockers(scenario)}`),
  ),
  then(
    'the dry run is blocked by {string}',
    'the dry run is blocked by "lacks vision"',
    (scenario, words: string) => expectMention('What blocks it', blockers(scenario) || 'nothing', words),
  ),
  then('the dry run warns of {string}', 'the dry run warns of "lacks vision"', (scenario, words: string) =>
    expectMention('The warning', checkOf(scenario).warnings.join('\n') || 'nothing', words),
  ),
  then(
    'the {string} tier is rated {string}',
    'the "plan" tier is rated "ok"',
    (scenario, tier: string, status: string) =>
      expectSame(`The rating of "${tier}"`, checkOf(scenario).tiers[tier]?.capabilities.status, status),
  ),
];
