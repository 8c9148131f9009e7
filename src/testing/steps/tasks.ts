import type { DryRun } from '../../core/tasks/dry-run.js';
import { collect } from '../../engine/collect.js';
import { earlier, expectAllowed, expectMention, expectRefused, expectSame, succeeded } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { given, type PublishedStep, type Table, then, when } from '../step.js';
import { expectRows } from '../tables.js';
import { taskOf } from './routing.js';

const state = scenarioState<{ added?: string[]; dryRun?: DryRun }>(() => ({}));

function fieldIn(column: string, cell: string): unknown {
  if (column === 'depends_on') return cell.split(/\s*,\s*/);
  const isNumber = ['priority', 'max_output_tokens'].includes(column) && /^-?[\d,]+$/.test(cell);
  return isNumber ? Number(cell.replaceAll(',', '')) : cell;
}

/** An empty cell leaves its field out. A table with no prompt column gives every task the same prompt. */
function tasksIn(table: Table): object[] {
  return table.hashes().map((row) => {
    const cells = Object.entries({ prompt: 'Do the work.', ...row }).filter(([, cell]) => cell !== '');
    return Object.fromEntries(cells.map(([column, cell]) => [column, fieldIn(column, cell)]));
  });
}

async function queue(scenario: Scenario, id: string, tier?: string): Promise<void> {
  const { labels } = taskOf(scenario);
  succeeded(await scenario.driver.tasks.add([{ id, tier, labels, prompt: 'Do the work.' }]));
}

async function expectTask(scenario: Scenario, id: string, expected: object) {
  const task = succeeded(await scenario.driver.tasks.show(id));
  const actual = Object.fromEntries(Object.entries(task).filter(([field]) => field in expected));
  expectSame(`The task "${id}"`, actual, expected, task.error ?? '');
  return task;
}

const dryRunOf = (scenario: Scenario): DryRun =>
  earlier(state(scenario).dryRun, 'When these tasks get a dry run:');

const TASKS = '\n| id | tier | depends_on |\n| draft | plan | |\n| review | | draft |';

export const taskSteps: PublishedStep[] = [
  given('the task "draft" is queued', queue),
  given('the task "draft" is queued for the "plan" tier', queue),
  given(`these tasks are queued:${TASKS}`, async ({ driver }, table: Table) =>
    succeeded(await driver.tasks.add(tasksIn(table))),
  ),

  when(`these tasks are added:${TASKS}`, async (scenario, table: Table) => {
    const added = scenario.attempt(await scenario.driver.tasks.add(tasksIn(table)));
    state(scenario).added = added?.map(({ id }) => id);
  }),
  when(`these tasks get a dry run:${TASKS}`, async (scenario, table: Table) => {
    const { worker_model, pin } = taskOf(scenario);
    state(scenario).dryRun = scenario.attempt(
      await scenario.driver.tasks.dryRun(tasksIn(table), { worker_model, pin }),
    );
  }),
  when('an operator cancels the task "draft"', async (scenario, id: string) =>
    scenario.attempt(await scenario.driver.tasks.cancel(id)),
  ),
  when('an operator retries the task "draft"', async (scenario, id: string) =>
    scenario.attempt(await scenario.driver.tasks.retry(id)),
  ),

  then('the queue answers with "draft, review"', (scenario, ids: string) => {
    expectAllowed(scenario);
    expectSame('The answer', state(scenario).added?.join(', '), ids);
  }),
  then('the queue refuses with "conflict"', expectRefused),
  then(
    'the tasks are refused for these faults:\n| line | code |\n| 2 | unknown_dependency |',
    (scenario, table: Table) =>
      expectRows('The list of faults', expectRefused(scenario, 'invalid_request').faults ?? [], table),
  ),
  then(
    'the tasks are:\n| id | status | attempts |\n| draft | completed | 1 |',
    async (scenario, table: Table) =>
      expectRows('The list of tasks', await collect(scenario.driver.tasks.list()), table),
  ),
  then('there is no task', async (scenario) =>
    expectSame('The list of tasks', await collect(scenario.driver.tasks.list()), []),
  ),
  then('the task "draft" is completed', (scenario, id: string) =>
    expectTask(scenario, id, { status: 'completed', error: null }),
  ),
  then('the task "draft" is completed by "sage"', (scenario, id: string, model: string) =>
    expectTask(scenario, id, { status: 'completed', model }),
  ),
  then('the task "draft" has failed with "capability_blocked"', (scenario, id: string, error_code: string) =>
    expectTask(scenario, id, { status: 'failed', error_code }),
  ),
  then('the error of the task "draft" mentions "vision"', async (scenario, id: string, words: string) =>
    expectMention('The error', (await expectTask(scenario, id, {})).error ?? '', words),
  ),
  then(
    'the routing of the task "draft" mentions "lacks vision"',
    async (scenario, id: string, words: string) =>
      expectMention('The reason', (await expectTask(scenario, id, {})).reason ?? '', words),
  ),
  then('the dry run shows:\n| id | model | blocked |\n| draft | sage | false |', (scenario, table: Table) =>
    expectRows('The dry run', dryRunOf(scenario).tasks, table),
  ),
  then('the tasks could cost $1.50', (scenario, amount: string) =>
    expectSame('The worst case', dryRunOf(scenario).worst_case, amount),
  ),
];
