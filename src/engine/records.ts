import type { AccessKey, KeyPointer, PlanReservation, SignIn } from '../core/access/key.js';
import type { Approval, ApprovalPointer } from '../core/approvals/approval.js';
import type { Hold } from '../core/calls/hold.js';
import type { BudgetAccount } from '../core/costs/budget.js';
import type { MediaLease } from '../core/media/lease.js';
import type { Plan } from '../core/plans/plan.js';
import type { Session } from '../core/sessions/session.js';
import type { Task, TaskPointer } from '../core/tasks/task.js';
import type { WithheldReply } from '../core/tools/withheld.js';
import { shelvePlan } from './console/recent-plans.js';
import type { HourlySpend } from './console/spend.js';
import { type Shelving, timeRank } from './shelving.js';
import { shelveTask } from './tasks/shelves.js';

/** Everything that a store keeps, by kind. Each record is plain JSON with an `id`. */
export interface Records {
  plan: Plan;
  session: Session;
  hold: Hold;
  account: BudgetAccount;
  approval: Approval;
  approval_pointer: ApprovalPointer;
  withheld: WithheldReply;
  key: AccessKey;
  key_pointer: KeyPointer;
  plan_reservation: PlanReservation;
  task: Task;
  task_pointer: TaskPointer;
  media_lease: MediaLease;
  hourly_spend: HourlySpend;
  sign_in: SignIn;
}

export type Kind = keyof Records;

export interface RecordKey {
  readonly kind: Kind;
  readonly id: string;
  /** The id was just made and nobody else has it, so there is nothing to read or lock. */
  readonly isNew?: boolean;
}

const byExpiry = (shelf: string, { id, expires_at }: { id: string; expires_at: number }): Shelving => ({
  shelf,
  rank: `${timeRank(expires_at)}/${id}`,
});

const SHELVING: { [K in Kind]: ((record: Records[K]) => Shelving | undefined) | null } = {
  plan: shelvePlan,
  session: null,
  hold: (hold) => (hold.expired ? undefined : byExpiry('open', hold)),
  account: null,
  approval: (approval) => (approval.status === 'pending' ? byExpiry('pending', approval) : undefined),
  approval_pointer: null,
  withheld: (reply) => byExpiry('kept', reply),
  key: null,
  key_pointer: null,
  plan_reservation: null,
  task: shelveTask,
  task_pointer: null,
  media_lease: null,
  hourly_spend: null,
  sign_in: (signIn) => byExpiry('kept', signIn),
};

export const KINDS = Object.keys(SHELVING) as readonly Kind[];

export function shelvingOf<K extends Kind>(kind: K, record: Records[K]): Shelving | undefined {
  return SHELVING[kind]?.(record);
}
