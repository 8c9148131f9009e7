import type { ReplayReport } from '../../engine/replay/report.js';
import { earlier, expectSame } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { type PublishedStep, type Table, then, when } from '../step.js';
import { expectRows } from '../tables.js';

const state = scenarioState<{ report?: ReplayReport }>(() => ({}));

const reportOf = (scenario: Scenario): ReplayReport =>
  earlier(state(scenario).report, 'When the traffic is replayed');

async function replayTraffic(scenario: Scenario, seconds = Infinity): Promise<void> {
  state(scenario).report = await scenario.driver.replay({ since: scenario.clock.now() - seconds * 1000 });
}

export const replaySteps: PublishedStep[] = [
  when('the traffic is replayed', replayTraffic),
  when('the traffic of the last 30 minutes is replayed', replayTraffic),
  then(
    '{count} of {count} call(s) would change',
    '0 of 22 calls would change',
    (scenario, changed: number, calls: number) => {
      const report = reportOf(scenario);
      expectSame('The count of changes and of calls', [report.changed, report.calls], [changed, calls]);
    },
  ),
  then(
    'the changes would be:\n| kind | before | after |\n| rerouted | atlas | wren |',
    (scenario, table: Table) => expectRows('The list of changes', reportOf(scenario).changes, table),
  ),
  then('the cost would go from $0.40 to $0.02', (scenario, before: string, after: string) => {
    const { cost_before, cost_after } = reportOf(scenario);
    expectSame('The cost before and after', [cost_before, cost_after], [before, after]);
  }),
  then('$0.02 of the new cost is an estimate', (scenario, amount: string) =>
    expectSame('The estimated part', reportOf(scenario).estimated.cost_after, amount),
  ),
  then(
    'the shadow tiers would have done this:\n| tier | would_reroute | would_block |\n| default | 1 | 1 |',
    (scenario, table: Table) => expectRows('The summary of shadow tiers', reportOf(scenario).shadow, table),
  ),
];
