import type { Approval } from '../core/approvals/approval.js';
import { isOpen } from '../core/calls/hold.js';
import type { Webhook } from '../modules/notify/domain/webhook.js';
import type { Plan } from '../core/plans/plan.js';
import type { Kind, Records } from '../core/state.js';
import { HIGHEST_PRIORITY, type Task } from '../modules/tasks/domain/task.js';

/** The indexes that a record is in, each with its sort key there. A sort key is unique within its index. */
export type SortKeys = Readonly<Record<string, string>>;

/** A time as text that sorts as the time does. */
export function timeKey(milliseconds: number): string {
  return String(Math.max(0, Math.floor(milliseconds))).padStart(15, '0');
}

const byExpiry = ({ id, expires_at }: { id: string; expires_at: number }): string =>
  `${timeKey(expires_at)}/${id}`;

export const workedAt = (plan: Plan): number | undefined => plan.charged_at ?? plan.started_at;

/** Newest first. It goes by the minute, so that a busy plan does not move in the index with every call. */
function newestFirst(plan: Plan): string {
  return `${timeKey(10 ** 12 - Math.floor((workedAt(plan) ?? 0) / 60_000))}/${plan.id}`;
}

/** A child's key never changes, so it is written once. No id has a tab in it. */
function underParent({ id, ancestors: [parent] = [] }: Plan): SortKeys {
  return parent === undefined ? {} : { children: `${parent}\t${id}` };
}

function pendingOrAnswered(approval: Approval): SortKeys {
  const { id, status, requested_at, decided_at = requested_at } = approval;
  if (status === 'pending') return { pending: byExpiry(approval) };
  return { answered: `${timeKey(10 ** 14 - decided_at)}/${id}` };
}

/** The first word of the sort key is the task's section of the queue: see `tasks/queue.ts`. */
function placeInQueue(task: Task): SortKeys {
  const at = (place: string): SortKeys => ({ open: `${place}/${task.order}` });
  if (task.lease) return at(`timed/${timeKey(task.lease.expires_at)}`);
  if (task.told < task.dependants.length) return at('untold/');
  if (task.status !== 'queued' || task.unmet > 0) return {};
  const priority = String(HIGHEST_PRIORITY - task.priority).padStart(10, '0');
  if (task.wait?.purse !== undefined) return at(`held/${task.wait.purse}/${priority}`);
  return at(task.wait ? `timed/${timeKey(task.wait.until)}` : `ready/${priority}`);
}

/** Each receiver has its own part of `due`. Messages that have no receiver yet are under "/". */
function placeInOutbox(webhook: Webhook): SortKeys {
  const { id, receiver = '', due_at } = webhook;
  return {
    kept: byExpiry(webhook),
    ...(due_at !== undefined && { due: `${receiver}/${timeKey(due_at)}/${id}` }),
  };
}

/** A store finds the entries to remove from these too, so a change to one needs a migration. */
export const INDEXES: { [K in Kind]: ((record: Records[K]) => SortKeys) | null } = {
  plan: (plan) => ({ recent: newestFirst(plan), ...underParent(plan) }),
  session: null,
  hold: (hold): SortKeys => (isOpen(hold) ? { open: byExpiry(hold) } : {}),
  account: null,
  approval: pendingOrAnswered,
  approval_pointer: null,
  withheld: (reply) => ({ kept: byExpiry(reply) }),
  tool_count: null,
  key: null,
  key_pointer: null,
  plan_reservation: null,
  task: placeInQueue,
  task_pointer: null,
  media_lease: null,
  charge: null,
  audit_checkpoint: null,
  pruning: null,
  refusal_count: null,
  sign_in: (signIn) => ({ kept: byExpiry(signIn) }),
  webhook: placeInOutbox,
};

export const KINDS = Object.keys(INDEXES) as readonly Kind[];

export function indexesOf<K extends Kind>(kind: K, record: Records[K] | undefined): SortKeys {
  return (record && INDEXES[kind]?.(record)) ?? {};
}
