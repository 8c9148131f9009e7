import { collect } from '../../engine/collect.js';
import type { ApprovalView } from '../../engine/tools/approvals.js';
import { parseData } from '../../policy/data-file.js';
import { agentOf } from '../agent.js';
import { earlier, expectAllowed, expectRefused, expectThat, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import { given, type PublishedStep, type Table, then, when } from '../step.js';
import { expectRows } from '../tables.js';
import { taskOf } from './routing.js';

/** Arguments are written as the inside of a YAML mapping: `amount: 10, to: acme`. */
async function useTool(scenario: Scenario, name: string, typed = '', atOnce = 1): Promise<void> {
  const agent = agentOf(scenario);
  const given = succeeded(parseData(`{ ${typed} }`, 'the arguments in this step', scenario.limits));
  const check = { ...agent.reference, labels: taskOf(scenario).labels, calls: [{ name, arguments: given }] };
  const outcomes = await Promise.all(Array.from({ length: atOnce }, () => scenario.driver.checkTools(check)));
  for (const outcome of outcomes) scenario.attempt(outcome);
  agent.runs = agent.allowed = outcomes.filter(({ ok }) => ok).length;
}

async function haveUsed(scenario: Scenario, name: string, typed?: string, times = 1): Promise<void> {
  for (let used = 0; used < times; used++) {
    await useTool(scenario, name, typed);
    expectAllowed(scenario);
  }
}

const approvalsOf = ({ driver }: Scenario): Promise<ApprovalView[]> => collect(driver.approvals.list());

async function latestRequest(scenario: Scenario): Promise<string> {
  return earlier((await approvalsOf(scenario)).at(-1), 'When the agent uses the tool "pay"').id;
}

function spelledOut(approval: ApprovalView): object {
  const pairs = Object.entries(approval.arguments ?? {}).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return { ...approval, arguments: pairs.join(', ') };
}

export const toolSteps: PublishedStep[] = [
  given('the agent has used 2 different tools', async (scenario, count: number) => {
    for (let tool = 1; tool <= count; tool++) await haveUsed(scenario, `tool_${tool}`);
  }),
  given(
    'the agent has used the tool {string} with {string} {count} time(s)',
    'the agent has used the tool "search" with "query: cats" 3 times',
    haveUsed,
  ),
  when('the agent uses the tool "search"', useTool),
  when('the agent uses the tool "pay" with "amount: 10, to: acme"', useTool),
  when('the agent uses the tool "pay" with "amount: 10" 5 times at once', useTool),
  when('an operator grants the request', async (scenario) =>
    succeeded(await scenario.driver.approvals.grant(await latestRequest(scenario))),
  ),
  when('an operator tries to grant the request', async (scenario) =>
    scenario.attempt(await scenario.driver.approvals.grant(await latestRequest(scenario))),
  ),
  when('an operator denies the request', async (scenario) =>
    succeeded(await scenario.driver.approvals.deny(await latestRequest(scenario))),
  ),

  then('the tool call waits for approval', async (scenario) => {
    const { approval_id } = expectRefused(scenario, 'confirmation_required');
    const pending = (await approvalsOf(scenario)).filter(({ status }) => status === 'pending');
    expectThat(
      pending.some(({ id }) => id === approval_id),
      'No request is waiting for an operator.',
    );
  }),
  then(
    'the approvals are:\n| action | arguments | status |\n| pay | amount: 10 | pending |',
    async (scenario, table: Table) =>
      expectRows('The list of approvals', (await approvalsOf(scenario)).map(spelledOut), table),
  ),
];
