import { Option } from 'commander';
import type { DryRun } from '../../modules/tasks/domain/dry-run.js';
import { TASK_STATUSES } from '../../modules/tasks/domain/status.js';
import type { TaskView } from '../../modules/tasks/domain/task.js';
import { collect } from '../../engine/collect.js';
import type { TaskFilter, Tasks } from '../../modules/tasks/manage.js';
import { nonEmpty, wholeNumber } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { ASKS_POLICY, EXISTING_STORE, withEngine } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { limitsOf, nameOf, readText } from '../input.js';
import { counted, listing, table } from '../layout.js';
import { EXIT, type Result } from '../result.js';

interface AddOptions {
  readonly file?: string;
  readonly dryRun?: boolean;
  readonly workerModel?: string;
  readonly pin?: boolean;
  readonly prompt?: string;
  readonly plan?: string;
  readonly dependsOn?: string[];
  readonly idempotencyKey?: string;
  readonly maxOutputTokens?: number;
}

const MOST_ROWS = 50;

async function tasksIn(cli: Cli, { file, dryRun, workerModel, pin, ...one }: AddOptions): Promise<Tasks> {
  if (!dryRun && (workerModel ?? pin) !== undefined)
    throw badInput(
      '--worker-model and --pin describe the worker of a --dry-run. Add that, or leave them out.',
    );
  const { plan, dependsOn, idempotencyKey, maxOutputTokens, ...same } = one;
  if (file === undefined) {
    if (one.prompt === undefined)
      throw badInput('Give a task with --prompt TEXT, or a file of them with --file TASKS.jsonl.');
    return [
      {
        ...same,
        plan_id: plan,
        depends_on: dependsOn,
        idempotency_key: idempotencyKey,
        max_output_tokens: maxOutputTokens,
      },
    ];
  }
  if (Object.keys(one).length > 0)
    throw badInput("With --file, each task's fields go in the file. Leave out the other options of a task.");
  const { parseTaskFile } = await import('../task-file.js');
  const tasks = parseTaskFile(await readText(cli, file, 'metadata_bytes'), nameOf(file), await limitsOf(cli));
  if (tasks.lines.length === 0)
    throw badInput(`${nameOf(file)} holds no task. Each line must be a JSON object with a "prompt".`);
  return tasks;
}

function describeDryRun({ tasks, blocked, worst_case }: DryRun): string[] {
  const amount = (cost: string | null): string => (cost === null ? 'unknown' : `$${cost}`);
  const rows = tasks.map((task) => [
    task.id,
    task.model ?? '-',
    task.source,
    amount(task.worst_case),
    task.blocked ? `blocked: ${task.reason}` : (task.code ?? ''),
  ]);
  const total = `${counted(tasks.length, 'new task')}, ${blocked} blocked. The worst case is ${amount(worst_case)}. Nothing was added.`;
  return [...table([['TASK', 'MODEL', 'SOURCE', 'WORST CASE', 'NOTE'], ...rows]), total];
}

async function add(cli: Cli, options: AddOptions): Promise<Result> {
  const given = await tasksIn(cli, options);
  if (options.dryRun) {
    const worker = { worker_model: options.workerModel, pin: options.pin };
    const dryRun = accepted(await withEngine(cli, ASKS_POLICY, ({ tasks }) => tasks.dryRun(given, worker)));
    return {
      status: dryRun.blocked > 0 ? EXIT.refused : EXIT.ok,
      json: dryRun,
      text: describeDryRun(dryRun),
    };
  }
  const added = accepted(
    await withEngine(cli, { policy: false, makesStore: true }, ({ tasks }) => tasks.add(given)),
  );
  const rows = added.length > MOST_ROWS ? [] : table(added.map(({ id, status }) => [id, status]));
  return { json: added, text: [...rows, `${counted(added.length, 'task is', 'tasks are')} in the queue.`] };
}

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
  task
    .command('add')
    .description('queue one task, or a file of them: all or none')
    .option('--file <file>', 'tasks as JSON Lines; - reads standard input', nonEmpty)
    .option('--prompt <text>', "one task's prompt")
    .option('--id <id>', 'its id (default: a new one)', nonEmpty)
    .option('--tier <name>', 'its tier', nonEmpty)
    .option('--model <name>', 'a model to use, unchecked', nonEmpty)
    .option('--plan <id>', 'the plan that it runs under (default: one of its own)', nonEmpty)
    .option('--priority <number>', 'higher runs first (default: 0)', wholeNumber)
    .option('--depends-on <id...>', 'tasks that must complete first')
    .option('--idempotency-key <key>', 'adding the same task under it again gives the first', nonEmpty)
    .option('--max-output-tokens <number>', "a limit on the model's answer", wholeNumber)
    .option('--dry-run', 'show the routing, the blocked tasks and the worst-case cost, and write nothing')
    .option('--worker-model <name>', "for a dry run, the worker's default model", nonEmpty)
    .option('--pin', 'for a dry run, a worker that is pinned to that model')
    .action(action(add));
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
