import type { AccessKey, KeyPointer, PlanReservation, SignIn } from './caller.js';
import type { Approval, ApprovalPointer } from './approvals/approval.js';
import type { AuditCheckpoint } from './audit/entry.js';
import type { BudgetAccount } from './budgets/account.js';
import type { ChargeRecord, Hold } from './calls/hold.js';
import type { RefusalCount } from './calls/refusal-count.js';
import type { MediaLease } from '../modules/media/domain/lease.js';
import type { Webhook } from '../modules/notify/domain/webhook.js';
import type { Plan } from './plans/plan.js';
import type { Pruning } from '../modules/retention/domain/pruning.js';
import type { Session } from './sessions/session.js';
import type { Task, TaskPointer } from '../modules/tasks/domain/task.js';
import type { ToolCount } from './tools/history.js';
import type { WithheldReply } from './tools/tool-calls.js';

/** Everything that a store keeps, by kind. Each record is plain JSON with an `id`. */
export interface Records {
  plan: Plan;
  session: Session;
  hold: Hold;
  account: BudgetAccount;
  approval: Approval;
  approval_pointer: ApprovalPointer;
  withheld: WithheldReply;
  tool_count: ToolCount;
  key: AccessKey;
  key_pointer: KeyPointer;
  plan_reservation: PlanReservation;
  task: Task;
  task_pointer: TaskPointer;
  media_lease: MediaLease;
  charge: ChargeRecord;
  audit_checkpoint: AuditCheckpoint;
  pruning: Pruning;
  refusal_count: RefusalCount;
  sign_in: SignIn;
  webhook: Webhook;
}

export type Kind = keyof Records;

export interface RecordKey {
  readonly kind: Kind;
  readonly id: string;
  /** The id was just made and nobody else has it, so there is nothing to read or lock. */
  readonly isNew?: boolean;
}

/** The stored records, as one decision sees them. */
export interface State {
  get<K extends Kind>(kind: K, id: string): Records[K] | undefined;
}

/** A record to store, or with none, one to remove. */
export interface Write {
  readonly kind: Kind;
  readonly id: string;
  readonly record?: Records[Kind];
}

export const put = <K extends Kind>(kind: K, record: Records[K]): Write => ({ kind, id: record.id, record });
export const remove = (kind: Kind, id: string): Write => ({ kind, id });
