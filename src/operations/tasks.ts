import * as z from 'zod';
import { WORKERS } from '../core/permissions.js';
import { accept, type Outcome } from '../core/refusal.js';
import { routeRequestSchema } from '../core/routing/route.js';
import { estimateText } from '../gateway/apis/common/estimate.js';
import type { DryRun } from '../modules/tasks/domain/dry-run.js';
import { TASK_STATUSES } from '../modules/tasks/domain/status.js';
import type { TaskView } from '../modules/tasks/domain/task.js';
import * as tasks from '../modules/tasks/manage.js';
import { action, byId, listing } from './operation.js';

const additionSchema = z
  .strictObject({
    tasks: z.union([z.array(z.unknown()).readonly(), z.instanceof(tasks.TaskFile)], {
      error: 'must be a list, even of one task',
    }),
    dry_run: z.boolean().optional(),
    ...routeRequestSchema.pick({ worker_model: true, pin: true }).shape,
  })
  .refine(({ dry_run, worker_model, pin }) => dry_run || (worker_model === undefined && !pin), {
    path: ['dry_run'],
    error: 'must be true for worker_model and pin, which describe the worker of a dry run',
  });

export const TASKS = [
  action({
    name: 'task.add',
    summary: 'Queues all of these tasks or none, or in a dry run says what they would do.',
    roles: WORKERS,
    input: additionSchema,
    run: (context, { tasks: batch, dry_run, ...worker }): Promise<Outcome<TaskView[] | DryRun>> =>
      dry_run
        ? tasks.dryRunTasks(context, batch, { ...worker, estimate: estimateText })
        : tasks.addTasks(context, batch),
  }),
  listing({
    name: 'task.list',
    summary: 'Lists tasks by id.',
    roles: WORKERS,
    input: z.strictObject({ status: z.enum(TASK_STATUSES).optional() }),
    list: (context, filter, after) => accept(tasks.listTasks(context, filter, after)),
    pages: { place: z.string(), placeOf: ({ id }) => id },
  }),
  action({
    name: 'task.show',
    summary: 'Gives a task, with its result or its error.',
    roles: WORKERS,
    input: byId,
    positional: ['id'],
    run: (context, { id }) => tasks.showTask(context, id),
  }),
  action({
    name: 'task.cancel',
    summary: 'Cancels a task.',
    roles: WORKERS,
    input: byId,
    positional: ['id'],
    run: (context, { id }) => tasks.cancelTask(context, id),
  }),
  action({
    name: 'task.retry',
    summary: 'Queues a failed or cancelled task again.',
    roles: WORKERS,
    input: byId,
    positional: ['id'],
    run: (context, { id }) => tasks.retryTask(context, id),
  }),
];
