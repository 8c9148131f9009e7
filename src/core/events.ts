import type { AccessKey, SignIn } from './caller.js';
import type { Approval } from './approvals/approval.js';
import type { AuditEntry } from './audit/entry.js';
import type { AccountReference } from './budgets/account.js';
import type { BudgetAlert } from './budgets/view.js';
import type { ModelChoice } from './calls/choose.js';
import type { Charge, ChargeRecord, Hold } from './calls/hold.js';
import type { Unfinished, Usage } from './calls/usage.js';
import type { RefusalCount } from './calls/refusal-count.js';
import type { CallRequest } from './calls/request.js';
import type { Shortfall } from './calls/spend-limit.js';
import type { JsonObject } from './json.js';
import type { Labels } from './labels.js';
import type { MediaLease } from '../modules/media/domain/lease.js';
import type { Dollars } from './money.js';
import type { PolicyRefusal, Webhook } from '../modules/notify/domain/webhook.js';
import type { Guardrails } from './plans/guardrails.js';
import type { Counters } from './plans/plan.js';
import type { PolicyStamp } from './policy.js';
import type { Refusal } from './refusal.js';
import type { Needs } from './routing/capabilities.js';
import type { Consent, Warning } from './sessions/guards.js';
import type { Session, SessionModel } from './sessions/session.js';
import type { TaskStatus } from '../modules/tasks/domain/status.js';
import type { Task, TaskPointer } from '../modules/tasks/domain/task.js';
import type { ToolUse, WithheldReply } from './tools/tool-calls.js';

/** An event that is also an entry of its plan's audit trail. `type` is the entry's `event_type`. */
export interface Audited<Type extends string, Result extends AuditEntry['result'], Facts> {
  readonly type: Type;
  readonly result: Result;
  readonly plan: string;
  /** In milliseconds since 1970. */
  readonly at: number;
  readonly actor: string;
  readonly policy: PolicyStamp;
  readonly rule?: string;
  readonly reason: string;
  /** The entry's `context`: plain JSON, with no prompt, reply, argument or secret in it. */
  readonly facts: Facts;
}

export type DenialFacts = Pick<Refusal, 'code' | 'details' | 'approval_id'>;

/** Enough of a call to decide it again later, and nothing of what it says. */
export interface CallFacts {
  readonly request: Omit<CallRequest, 'plan' | 'parent' | 'hold_seconds' | 'needs' | 'labels'> & {
    readonly needs: Omit<Needs, 'length'> & {
      readonly length_at_most?: number;
      readonly length_counted?: number;
    };
  };
  readonly parent?: string;
  readonly session?: SessionModel;
  readonly labels?: Labels;
}

interface AdmissionFacts extends CallFacts {
  readonly hold_id: string;
  readonly held: Dollars;
  readonly model: string;
  readonly source: ModelChoice['source'];
  readonly suggested: string | null;
  readonly passed_over?: ModelChoice['passed_over'];
  readonly output_limit: number | null;
  readonly is_retry: boolean;
  /** The warnings that an operator's grant covered. */
  readonly consented?: readonly Warning[];
  /** The same, for the further models that the request names. */
  readonly further_consents?: readonly Consent[];
}

export interface CallAllowed extends Audited<'call', 'allowed', AdmissionFacts> {
  readonly hold: Hold;
}

interface CallDenialFacts extends DenialFacts, CallFacts {
  /** How many refusals with this code and actor were left out of the trail just before it. */
  readonly unrecorded?: number;
}

export interface CallDenied extends Audited<'call', 'denied', CallDenialFacts> {
  /** The spend limit that the call did not fit. */
  readonly shortfall?: Shortfall;
  /** The guarded model that it needs consent for. */
  readonly consent?: Consent;
  readonly furtherConsents?: readonly Consent[];
  /** The approvals that it needs, of which one is pending or denied. */
  readonly approvals?: readonly Approval[];
}

interface ChargeFacts extends Charge {
  readonly hold_id: string;
  readonly model: string;
  readonly held: Dollars;
  readonly cost_stated?: true;
  /** The cost at the policy's prices, where the provider stated its own in `usage.provider_cost`. */
  readonly priced_cost?: Dollars;
  readonly usage?: Usage;
  readonly unfinished?: Unfinished;
  readonly failed: boolean;
  /** The hold had expired and been charged in full. This cost replaces that one. */
  readonly corrects_expiry?: boolean;
}

export interface CallEnded extends Audited<'settlement' | 'release' | 'expiry', 'allowed', ChargeFacts> {
  readonly hold: Hold;
  /** What the call took from its kind's cap in the end. */
  readonly units: number;
  /** What a chat call took from the image cap in the end. */
  readonly chatImages: number;
}

interface CorrectionFacts extends Charge {
  readonly hold_id: string;
  readonly model: string;
  readonly previous: Charge;
}

export interface ChargeCorrected extends Audited<'charge_correction', 'allowed', CorrectionFacts> {
  readonly hold: Hold;
  /** As it is now. */
  readonly charge: ChargeRecord;
}

interface ToolFacts {
  readonly tools: readonly ToolUse[];
  readonly labels?: Labels;
  readonly parent?: string;
  readonly under?: readonly string[];
}

export type ToolsAllowed = Audited<
  'tool_call',
  'allowed',
  ToolFacts & {
    readonly approvals: readonly string[];
    /** The most operators that one of them needed, if more than one. */
    readonly approvers?: number;
    /** The caller was left to ask its own user, whose answer is not known. */
    readonly user_asked?: true;
  }
>;

export interface ToolsDenied extends Audited<'tool_call', 'denied', DenialFacts & ToolFacts> {
  /** The approvals that the calls need, of which one is pending or denied. */
  readonly approvals?: readonly Approval[];
}

interface AnswerFacts {
  readonly approval_id: string;
  readonly action: string;
}

export interface ApprovalAnswered extends Audited<'approval', AuditEntry['result'], AnswerFacts> {
  readonly approval: Approval;
}

export interface SwitchFacts extends Omit<Partial<DenialFacts>, 'code'> {
  readonly code?: string;
  readonly model?: string;
  readonly confirmed?: boolean;
  readonly deferred?: boolean;
  readonly warnings?: readonly Warning[];
  readonly session_id: string;
  readonly from_model: string;
}

export type ModelSwitched = Audited<'model_switch', AuditEntry['result'], SwitchFacts>;

export interface GateFacts {
  readonly grants: Guardrails | null;
  readonly summary: JsonObject | null;
}

interface LoadFacts {
  readonly guardrails: Guardrails | null;
  readonly follows_policy?: true;
  readonly counters: Partial<Counters> | null;
  readonly entries: number | null;
  /** The guardrails that were in force until this load, and that it left out. */
  readonly dropped?: readonly string[];
}

export interface MetadataLoaded extends Audited<'metadata_load', 'allowed', LoadFacts> {
  /** The plan's new visible trail, if the load brought one. */
  readonly entries?: readonly AuditEntry[];
}

export type AuditedEvent =
  | CallAllowed
  | CallDenied
  | CallEnded
  | ChargeCorrected
  | ToolsAllowed
  | ToolsDenied
  | ApprovalAnswered
  | ModelSwitched
  | Audited<'preflight', 'allowed', GateFacts>
  | Audited<'plan_set', 'allowed', { readonly guardrails: Guardrails }>
  | MetadataLoaded
  | Audited<'resume' | 'plan_stop', 'allowed', Record<never, never>>;

/** The first use of a plan, which fixes its ancestors and its owner. */
export interface PlanOpened {
  readonly type: 'plan_opened';
  readonly plan: string;
  readonly ancestors: readonly string[];
  readonly owner?: string;
  readonly alone?: boolean;
}

/** A task as it is now. The type names its new status, if that has changed. */
export interface TaskChanged {
  readonly type: 'task_added' | 'task_updated' | `task_${TaskStatus}`;
  readonly task: Task;
}

export interface RefusalCounted {
  readonly type: 'refusal_counted';
  readonly count: RefusalCount;
  /** The refusal that the trail leaves out, which alerts and traces must still see. */
  readonly leftOut?: CallDenied;
}

export interface BudgetAlerted {
  readonly type: 'budget_alert';
  readonly account: AccountReference;
  /** What the account remembers, so that the alert does not fire again. */
  readonly mark: string;
  readonly alert: BudgetAlert;
}

/** Everything that can happen. State, audit, charges, replay, coverage, logs and metrics all read these. */
export type DomainEvent =
  | AuditedEvent
  | PlanOpened
  | TaskChanged
  | BudgetAlerted
  | { readonly type: 'policy_refused'; readonly refusal: PolicyRefusal }
  | { readonly type: 'webhook_queued' | 'webhook_changed'; readonly webhook: Webhook }
  | { readonly type: 'webhook_removed'; readonly id: string }
  | { readonly type: 'plan_labelled'; readonly plan: string; readonly labels: Labels }
  | RefusalCounted
  | { readonly type: 'hold_renewed'; readonly hold: Hold; readonly at: number }
  | { readonly type: 'approval_requested'; readonly approval: Approval; readonly pointer: string }
  | { readonly type: 'approval_used'; readonly approval: Approval }
  | { readonly type: 'approval_awaited'; readonly approval: Approval; readonly task: string }
  | { readonly type: 'reply_withheld'; readonly reply: WithheldReply }
  | { readonly type: 'reply_removed'; readonly id: string }
  | { readonly type: 'session_changed'; readonly session: Session }
  | { readonly type: 'idempotency_key_used'; readonly pointer: TaskPointer }
  | {
      readonly type: 'key_created' | 'key_revoked' | 'key_suspended' | 'key_resumed';
      readonly key: AccessKey;
    }
  | { readonly type: 'signed_in'; readonly signIn: SignIn }
  | { readonly type: 'signed_out'; readonly id: string }
  | { readonly type: 'media_lease_taken'; readonly lease: MediaLease }
  | { readonly type: 'media_lease_released'; readonly id: string };

/** The part of an event that its audit entry keeps. */
export type Recorded<E = AuditedEvent> = E extends AuditedEvent ? Pick<E, keyof AuditedEvent> : never;

export function isAudited(event: DomainEvent): event is AuditedEvent {
  return 'facts' in event;
}
