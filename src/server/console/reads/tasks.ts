import type { TaskStatus } from '../../../modules/tasks/domain/status.js';
import { type Task, type TaskView, viewTask } from '../../../modules/tasks/domain/task.js';
import type { Context } from '../../../engine/context.js';
import { listPage, type Page } from '../../../engine/store.js';
import { OPEN_TASKS } from '../../../modules/tasks/domain/queue.js';
import { hasPart, PagePicker, type Paging, scan } from './scan.js';

export interface TaskSearch {
  /** `due` is those that a worker has or will come to, in the queue's order. Any other list is by id. */
  readonly show?: TaskStatus | 'due';
  /** Part of an id, in either case. It does not narrow `due`. */
  readonly part?: string;
}

export interface FoundTasks extends Page<TaskView> {
  /** Of the tasks whose id has the part, whatever is shown. */
  readonly counts: ReadonlyMap<TaskStatus, number>;
}

export async function findTasks(
  { store }: Context,
  { show, part }: TaskSearch,
  paging: Paging,
): Promise<FoundTasks> {
  const counts = new Map<TaskStatus, number>();
  const picker = new PagePicker<Task>(paging);
  await scan(store, 'task', {}, (task) => {
    if (!hasPart(task.id, part)) return;
    counts.set(task.status, (counts.get(task.status) ?? 0) + 1);
    if ((show ?? task.status) === task.status) picker.offer(task.id, task);
  });
  const { items, next } =
    show === 'due' ? await listPage(store, 'task', { ...paging, index: OPEN_TASKS }) : picker.page();
  return { items: items.map(viewTask), next, counts };
}
