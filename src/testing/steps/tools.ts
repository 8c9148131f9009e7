import { collect } from '../../engine/collect.js';
import type { ApprovalView } from '../../engine/tools/approvals.js';
import { parseData } from '../../policy/data-file.js';
import { actionKind, expectRefused, isAllowed, isRefused, record, refusalOf, resultOf } from '../actions.js';
import { agentOf, CALL, TOOL_CALL } from '../agent.js';
import { earlier, expectThat, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows } from '../tables.js';
import { taskOf } from './routing.js';

const GRANT = actionKind('grant', 'When an operator tries to grant the request');

/** Arguments are written as the inside of a YAML mapping: `amount: 10, to: acme`. */
async function useTool(scenario: Scenario, name: string, typed = '', atOnce = 1): Promise<void> {
  const agent = agentOf(scenario);
  const given = succeeded(parseData(`{ ${typed} }`, 'the arguments in this step', scenario.limits));
  const check = { ...agent.reference, labels: taskOf(scenario).labels, calls: [{ name, arguments: given }] };
  const outcomes = await Promise.all(Array.from({ length: atOnce }, () => scenario.driver.checkTools(check)));
  for (const outcome of outcomes) record(scenario, TOOL_CALL, outcome);
  agent.runs = agent.allowed = outcomes.filter(({ ok }) => ok).length;
}

async function haveUsed(scenario: Scenario, name: string, typed?: string, times = 1): Promise<void> {
  for (let used = 0; used < times; used++) {
    await useTool(scenario, name, typed);
    resultOf(scenario, TOOL_CALL);
  }
}

const approvalsOf = ({ driver }: Scenario): Promise<ApprovalView[]> => collect(driver.approvals.list());

async function latestRequest(scenario: Scenario): Promise<string> {
  const request = (await approvalsOf(scenario)).at(-1);
  const tried = scenario.actions.findLast(({ kind }) => kind === TOOL_CALL.name || kind === CALL.name);
  if (!request && tried) {
    const { kind, outcome } = tried;
    const verdict = outcome.ok ? 'allowed' : `refused with "${outcome.error.code}"`;
    expectThat(false, `There is no request for an operator to answer, since the ${kind} was ${verdict}.`);
  }
  return earlier(request, 'When the agent uses the tool "pay"').id;
}

function spelledOut(approval: ApprovalView): object {
  const pairs = Object.entries(approval.arguments ?? {}).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return { ...approval, arguments: pairs.join(', ') };
}

export const toolSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given(
    'the agent has used {holdpoint-count} different tools',
    step('the agent has used 2 different tools', async (scenario, count: number) => {
      for (let tool = 1; tool <= count; tool++) await haveUsed(scenario, `tool_${tool}`);
    }),
  );
  Given(
    'the agent has used the tool {holdpoint-string} with {holdpoint-string} {holdpoint-count} time(s)',
    step('the agent has used the tool "search" with "query: cats" 3 times', haveUsed),
  );
  When('the agent uses the tool {holdpoint-string}', step('the agent uses the tool "search"', useTool));
  When(
    'the agent uses the tool {holdpoint-string} with {holdpoint-string}',
    step('the agent uses the tool "pay" with "amount: 10, to: acme"', useTool),
  );
  When(
    'the agent uses the tool {holdpoint-string} with {holdpoint-string} {holdpoint-count} times at once',
    step('the agent uses the tool "pay" with "amount: 10" 5 times at once', useTool),
  );
  When(
    'an operator grants the request',
    step(async (scenario) => succeeded(await scenario.driver.approvals.grant(await latestRequest(scenario)))),
  );
  When(
    'an operator tries to grant the request',
    step(async (scenario) =>
      record(scenario, GRANT, await scenario.driver.approvals.grant(await latestRequest(scenario))),
    ),
  );
  When(
    'an operator denies the request',
    step(async (scenario) => succeeded(await scenario.driver.approvals.deny(await latestRequest(scenario)))),
  );

  Then('the tool call is allowed', step(isAllowed(TOOL_CALL)));
  Then(
    'the tool call is refused with {holdpoint-string}',
    step('the tool call is refused with "loop_detected"', isRefused(TOOL_CALL)),
  );
  Then(
    'the grant is refused with {holdpoint-string}',
    step('the grant is refused with "conflict"', isRefused(GRANT)),
  );
  Then(
    'the tool call waits for approval',
    step(async (scenario) => {
      expectThat(
        refusalOf(scenario, TOOL_CALL),
        'The tool call should have waited for approval, but it was allowed.',
      );
      const { approval_id } = expectRefused(scenario, TOOL_CALL, 'confirmation_required');
      const pending = (await approvalsOf(scenario)).filter(({ status }) => status === 'pending');
      expectThat(
        pending.some(({ id }) => id === approval_id),
        'No request is waiting for an operator.',
      );
    }),
  );
  Then(
    'the approvals are:',
    step(
      'the approvals are:\n| action | arguments | status |\n| pay | amount: 10 | pending |',
      async (scenario, table: Table) =>
        expectRows('The list of approvals', (await approvalsOf(scenario)).map(spelledOut), table),
    ),
  );
};
