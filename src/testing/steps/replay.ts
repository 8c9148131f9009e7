import type { ReplayReport } from '../../engine/replay/report.js';
import { earlier, expectSame } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows } from '../tables.js';

const state = scenarioState<{ report?: ReplayReport }>(() => ({}));

const reportOf = (scenario: Scenario): ReplayReport =>
  earlier(state(scenario).report, 'When the traffic is replayed');

async function replayTraffic(scenario: Scenario, seconds = Infinity): Promise<void> {
  state(scenario).report = await scenario.driver.replay({ since: scenario.clock.now() - seconds * 1000 });
}

export const replaySteps: StepGroup = ({ When, Then, step }) => {
  When('the traffic is replayed', step(replayTraffic));
  When(
    'the traffic of the last {holdpoint-duration} is replayed',
    step('the traffic of the last 30 minutes is replayed', replayTraffic),
  );
  Then(
    '{holdpoint-count} of {holdpoint-count} call(s) would change',
    step('0 of 22 calls would change', (scenario, changed: number, calls: number) => {
      const report = reportOf(scenario);
      expectSame('The count of changes and of calls', [report.changed, report.calls], [changed, calls]);
    }),
  );
  Then(
    '{holdpoint-count} of {holdpoint-count} tool call(s) would change',
    step('1 of 3 tool calls would change', (scenario, changed: number, calls: number) => {
      const { tool_calls_changed, tool_calls } = reportOf(scenario);
      expectSame(
        'The count of changes and of tool calls',
        [tool_calls_changed, tool_calls],
        [changed, calls],
      );
    }),
  );
  Then(
    'the rules that could not be judged are:',
    step(
      'the rules that could not be judged are:\n| rule | missing |\n| tools.rules.large_refunds | amount |',
      (scenario, table: Table) => {
        const rows = reportOf(scenario).unjudged.map((rule) => ({
          ...rule,
          missing: rule.missing.join(', '),
        }));
        expectRows('The list of rules that were not judged', rows, table);
      },
    ),
  );
  Then(
    'the changes would be:',
    step(
      'the changes would be:\n| kind | before | after |\n| rerouted | atlas | wren |',
      (scenario, table: Table) => expectRows('The list of changes', reportOf(scenario).changes, table),
    ),
  );
  Then(
    'the alerts would be:',
    step(
      'the alerts would be:\n| budget | percent | count |\n| company | 80 | 2 |',
      (scenario, table: Table) => expectRows('The list of alerts', reportOf(scenario).alerts, table),
    ),
  );
  Then(
    'the cost would go from {holdpoint-money} to {holdpoint-money}',
    step('the cost would go from $0.40 to $0.02', (scenario, before: string, after: string) => {
      const { cost_before, cost_after } = reportOf(scenario);
      expectSame('The cost before and after', [cost_before, cost_after], [before, after]);
    }),
  );
  Then(
    '{holdpoint-money} of the new cost is an estimate',
    step('$0.02 of the new cost is an estimate', (scenario, amount: string) =>
      expectSame('The estimated part', reportOf(scenario).estimated.cost_after, amount),
    ),
  );
  Then(
    'the shadow tiers would have done this:',
    step(
      'the shadow tiers would have done this:\n| tier | would_reroute | would_block |\n| default | 1 | 1 |',
      (scenario, table: Table) => expectRows('The summary of shadow tiers', reportOf(scenario).shadow, table),
    ),
  );
};
