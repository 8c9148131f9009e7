import { accept } from '../../core/refusal.js';
import { checkPolicy, type PolicyCheck, type PolicySource } from '../../policy/check.js';
import { actionKind, judge, record } from '../actions.js';
import { earlier, expectMention, expectSame, expectThat } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows } from '../tables.js';

const CHECK = actionKind('check of the policy', 'When the policy is checked');

const state = scenarioState<{ check?: PolicyCheck }>(() => ({}));

const errorsIn = ({ diagnostics }: PolicyCheck): string =>
  diagnostics.flatMap(({ severity, message }) => (severity === 'warning' ? [] : message)).join('\n');

function runCheck(scenario: Scenario, source: PolicySource = scenario.policy.source): void {
  const check = (state(scenario).check = checkPolicy(source, scenario.limits));
  const errors = errorsIn(check);
  record(
    scenario,
    CHECK,
    errors ? { ok: false, error: { code: 'invalid_policy', message: errors } } : accept(null),
  );
}

function checkOf(scenario: Scenario): PolicyCheck {
  judge(scenario, CHECK);
  return earlier(state(scenario).check, CHECK.example);
}

const errorsOf = (scenario: Scenario): string => errorsIn(checkOf(scenario));

/** With no words, the check must have found nothing. */
function expectOnly(scenario: Scenario, words?: string): void {
  const messages = checkOf(scenario).diagnostics.map(({ message }) => message);
  const found = messages.join('\n');
  expectSame('The number of findings', messages.length, words === undefined ? 0 : 1, found);
  expectMention('The finding', found, words ?? '');
}

function expectDropped(scenario: Scenario, name: string): void {
  const { policy, dropped } = checkOf(scenario);
  expectThat(policy, `The whole policy is refused: ${errorsOf(scenario)}`);
  expectThat(errorsOf(scenario), 'The check finds no error.');
  expectSame('The number of models and tiers dropped', dropped.length, 1, dropped.join('\n'));
  expectMention('What is dropped', dropped.join(), `"${name}" is dropped`);
}

export const checkSteps: StepGroup = ({ When, Then, step, also }) => {
  When('the policy is checked', step(runCheck));
  When('the tiers get a dry run', also());
  When(
    'this policy is checked:',
    step('guardrails: { max_stpes: 5 }', (scenario, text: string) =>
      runCheck(scenario, { text, directory: scenario.policy.source.directory }),
    ),
  );
  Then(
    'the check passes',
    step((scenario) => expectThat(errorsOf(scenario) === '', `It fails: ${errorsOf(scenario)}`)),
  );
  Then('the dry run passes', also());
  Then(
    'the check fails with {holdpoint-string}',
    step('lacks vision', (scenario, words: string) => {
      expectThat(errorsOf(scenario), 'The check finds no error.');
      expectMention('The error', errorsOf(scenario), words);
    }),
  );
  Then('the dry run is blocked by {holdpoint-string}', also());
  Then(
    'the check warns of {holdpoint-string}',
    step('lacks vision', (scenario, words: string) => {
      const { warnings } = checkOf(scenario);
      expectThat(warnings.length > 0, 'The check warns of nothing.');
      expectMention('The warning', warnings.join('\n'), words);
    }),
  );
  Then('the dry run warns of {holdpoint-string}', also());
  Then('the check finds nothing', step(expectOnly));
  Then('the check finds only {holdpoint-string}', step('max_stpes', expectOnly));
  Then(
    'the check finds:',
    step('| line | code |\n| 1 | unknown_key |', (scenario, table: Table) =>
      expectRows('The list of findings', checkOf(scenario).diagnostics, table),
    ),
  );
  Then(
    'the whole policy is refused',
    step((scenario) => expectThat(checkOf(scenario).policy === null, 'The policy would serve.')),
  );
  Then('only {holdpoint-string} is dropped', step('sage', expectDropped));
  Then(
    'the {holdpoint-string} tier is rated {holdpoint-string}',
    step('plan', 'ok', (scenario, tier: string, status: string) =>
      expectSame(`The rating of "${tier}"`, checkOf(scenario).tiers[tier]?.capabilities.status, status),
    ),
  );
};
