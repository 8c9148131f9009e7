import { Option } from 'commander';
import { TASK_STATUSES } from '../../core/tasks/status.js';
import type { TaskView } from '../../core/tasks/task.js';
import type { TaskFilter } from '../../engine/tasks/manage.js';
import { collect } from '../../engine/collect.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, withEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { listing, table } from '../layout.js';
import type { Result } from '../result.js';
import { addTaskAdd } from './task-add.js';

const LONGEST_NOTE = 80;

function noteOn({ waiting_for, error, result }: TaskView): string {
  const note = waiting_for
    ? `waits for ${waiting_for}`
    : (error ?? (typeof result === 'string' ? result.trim() : result === null ? '' : JSON.stringify(result)));
  return note.length > LONGEST_NOTE ? `${note.slice(0, LONGEST_NOTE)}…` : note;
}

async function list(cli: Cli, { status }: TaskFilter): Promise<Result> {
  const all = await withEngine(cli, EXISTING_STORE, ({ tasks }) =>
    collect(tasks.list({ status, oldest_first: true })),
  );
  const rows = all.map((task) => [task.id, task.status, task.attempts, task.model ?? '-', noteOn(task)]);
  return {
    json: all,
    text: listing(['TASK', 'STATUS', 'ATTEMPTS', 'MODEL', 'RESULT'], rows, 'There are no such tasks.'),
  };
}

async function actOn(cli: Cli, act: 'show' | 'cancel' | 'retry', id: string): Promise<Result> {
  const task = accepted(await withEngine(cli, EXISTING_STORE, ({ tasks }) => tasks[act](id)));
  const { result, ...fields } = task;
  const rows = Object.entries(fields).flatMap(([name, value]) =>
    value === null || value === false || String(value) === '' ? [] : [[name, String(value)]],
  );
  const shown =
    result === null
      ? []
      : ['', typeof result === 'string' ? result.trimEnd() : JSON.stringify(result, null, 2)];
  return {
    json: [task],
    text: act === 'show' ? [...table(rows), ...shown] : [`The task "${id}" is ${task.status}.`],
  };
}

const ACTS = {
  show: 'show a task with its routing and its result',
  cancel: 'cancel a task that is queued or running, which fails its dependants',
  retry: 'queue a failed or cancelled task again, with the dependants that failed for it',
} as const;

export const addTask: AddCommand = (program, action) => {
  const task = program.command('task').description('queue work for workers, and follow it');
  addTaskAdd(task, action);
  task
    .command('list')
    .description('list the tasks, oldest first')
    .addOption(new Option('--status <status>', 'only those with this status').choices(TASK_STATUSES))
    .action(action(list));
  for (const act of ['show', 'cancel', 'retry'] as const) {
    task
      .command(act)
      .description(ACTS[act])
      .argument('<id>', "the task's id")
      .action(action((cli, id: string) => actOn(cli, act, id)));
  }
};
