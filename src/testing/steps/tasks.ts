import type { DryRun } from '../../modules/tasks/domain/dry-run.js';
import { collect } from '../../engine/collect.js';
import { actionKind, expectRefused, isRefused, record, resultOf } from '../actions.js';
import { expectMention, expectSame, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows } from '../tables.js';
import { taskOf } from './routing.js';

const ADDITION = actionKind<readonly { id: string }[]>('addition of tasks', 'When these tasks are added:');
const DRY_RUN = actionKind<DryRun>('dry run of tasks', 'When these tasks get a dry run:');
const TASK_CHANGE = actionKind('change to a task', 'When an operator cancels the task "draft"');
const QUEUE_ACTIONS = [ADDITION, DRY_RUN, TASK_CHANGE];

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

async function expectTask(scenario: Scenario, id: string, expected: object): Promise<void> {
  const task = succeeded(await scenario.driver.tasks.show(id));
  const actual = Object.fromEntries(Object.entries(task).filter(([field]) => field in expected));
  expectSame(`The task "${id}"`, actual, expected, task.error ?? '');
}

const mentions = (field: 'error' | 'reason') => async (scenario: Scenario, id: string, words: string) =>
  expectMention(`The ${field}`, succeeded(await scenario.driver.tasks.show(id))[field] ?? '', words);

const changing = (change: 'cancel' | 'retry') => async (scenario: Scenario, id: string) =>
  record(scenario, TASK_CHANGE, await scenario.driver.tasks[change](id));

const TASKS = '| id | tier | depends_on |\n| draft | plan | |\n| review | | draft |';

export const taskSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given('the task {holdpoint-string} is queued', step('draft', queue));
  Given(
    'the task {holdpoint-string} is queued for the {holdpoint-string} tier',
    step('draft', 'plan', queue),
  );
  Given(
    'these tasks are queued:',
    step(TASKS, async ({ driver }, table: Table) => succeeded(await driver.tasks.add(tasksIn(table)))),
  );

  When(
    'these tasks are added:',
    step(TASKS, async (scenario, table: Table) => {
      record(scenario, ADDITION, await scenario.driver.tasks.add(tasksIn(table)));
    }),
  );
  When(
    'these tasks get a dry run:',
    step(TASKS, async (scenario, table: Table) => {
      const { worker_model, pin } = taskOf(scenario);
      record(scenario, DRY_RUN, await scenario.driver.tasks.dryRun(tasksIn(table), { worker_model, pin }));
    }),
  );
  When('an operator cancels the task {holdpoint-string}', step('draft', changing('cancel')));
  When('an operator retries the task {holdpoint-string}', step('draft', changing('retry')));

  Then(
    'the queue answers with {holdpoint-string}',
    step('draft, review', (scenario, ids: string) => {
      const added = resultOf(scenario, ADDITION).map(({ id }) => id);
      expectSame('The answer', added.join(', '), ids);
    }),
  );
  Then('the queue refuses with {holdpoint-string}', step('conflict', isRefused(QUEUE_ACTIONS)));
  Then(
    'the tasks are refused for these faults:',
    step('| line | code |\n| 2 | unknown_dependency |', (scenario, table: Table) => {
      const { faults = [] } = expectRefused(scenario, QUEUE_ACTIONS, 'invalid_request');
      expectRows('The list of faults', faults, table);
    }),
  );
  Then(
    'the tasks are:',
    step('| id | status | attempts |\n| draft | completed | 1 |', async (scenario, table: Table) =>
      expectRows('The list of tasks', await collect(scenario.driver.tasks.list()), table),
    ),
  );
  Then(
    'there is no task',
    step(async (scenario) =>
      expectSame('The list of tasks', await collect(scenario.driver.tasks.list()), []),
    ),
  );
  Then(
    'the task {holdpoint-string} is completed',
    step('draft', (scenario, id: string) => expectTask(scenario, id, { status: 'completed', error: null })),
  );
  Then(
    'the task {holdpoint-string} is completed by {holdpoint-string}',
    step('draft', 'sage', (scenario, id: string, model: string) =>
      expectTask(scenario, id, { status: 'completed', model }),
    ),
  );
  Then(
    'the task {holdpoint-string} has failed with {holdpoint-string}',
    step('draft', 'capability_blocked', (scenario, id: string, error_code: string) =>
      expectTask(scenario, id, { status: 'failed', error_code }),
    ),
  );
  Then(
    'the error of the task {holdpoint-string} mentions {holdpoint-string}',
    step('draft', 'vision', mentions('error')),
  );
  Then(
    'the routing of the task {holdpoint-string} mentions {holdpoint-string}',
    step('draft', 'lacks vision', mentions('reason')),
  );
  Then(
    'the dry run shows:',
    step('| id | model | blocked |\n| draft | sage | false |', (scenario, table: Table) =>
      expectRows('The dry run', resultOf(scenario, DRY_RUN).tasks, table),
    ),
  );
  Then(
    'the tasks could cost {holdpoint-money}',
    step('$1.50', (scenario, amount: string) =>
      expectSame('The worst case', resultOf(scenario, DRY_RUN).worst_case, amount),
    ),
  );
};
