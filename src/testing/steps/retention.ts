import type { PruneReport } from '../../modules/retention/prune.js';
import { collect } from '../../engine/collect.js';
import { earlier, expectSame, expectThat, succeeded } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows } from '../tables.js';

const state = scenarioState<{ report?: PruneReport }>(() => ({}));

/** No archive is written, so that a scenario leaves nothing in the policy's folder. */
async function pruneOlderThan(scenario: Scenario, seconds: number, dry_run = false): Promise<void> {
  const before = new Date(scenario.clock.now() - seconds * 1000).toISOString();
  state(scenario).report = succeeded(await scenario.driver.prune({ before, dry_run }));
}

function applyRetention(scenario: Scenario, dry_run: boolean): Promise<void> {
  const { retention } = scenario.policy.policy;
  expectThat(retention, 'The policy has no retention. Give it one, as in: retention: { days: 90 }');
  return pruneOlderThan(scenario, retention.days * 86_400, dry_run);
}

function expectRemoved(scenario: Scenario, count: number): void {
  const { audit_entries } = earlier(state(scenario).report, 'When the retention is applied');
  expectSame('The count of entries', audit_entries, count);
}

export const retentionSteps: StepGroup = ({ When, Then, step }) => {
  When(
    'the retention is applied',
    step((scenario) => applyRetention(scenario, false)),
  );
  When(
    'the retention gets a dry run',
    step((scenario) => applyRetention(scenario, true)),
  );
  When(
    'history older than {holdpoint-duration} is pruned',
    step('30 days', (scenario, seconds: number) => pruneOlderThan(scenario, seconds)),
  );
  Then(
    'no audit entry was removed',
    step((scenario) => expectRemoved(scenario, 0)),
  );
  Then('{holdpoint-count} audit entry/entries would be removed', step('3', expectRemoved));
  Then(
    'the audit trail has left out these refusals:',
    step('| code | count |\n| budget_exhausted | 30 |', async ({ driver }, table: Table) =>
      expectRows('The list of refusals', await collect(driver.audit.refusals()), table),
    ),
  );
};
