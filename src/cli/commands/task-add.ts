import type { DryRun } from '../../core/tasks/dry-run.js';
import type { Tasks } from '../../engine/tasks/manage.js';
import { nonEmpty, wholeNumber } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { ASKS_POLICY, withEngine } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { limitsOf, nameOf, readText } from '../input.js';
import { counted, table } from '../layout.js';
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

export const addTaskAdd: AddCommand = (task, action) => {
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
};
