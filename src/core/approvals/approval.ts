import type { Json } from '../json.js';
import type { PolicyStamp } from '../policy.js';
import { accept, type Outcome, refuse } from '../refusal.js';

export const APPROVAL_STATUSES = ['pending', 'granted', 'denied', 'used', 'expired'] as const;
export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

/** How long a request waits for an operator, and how long a denial stands. */
export const WAITING_SECONDS = 86_400;
export const DEFAULT_GRANT_SECONDS = 3600;

export interface Approval {
  readonly id: string;
  readonly plan: string;
  readonly action: string;
  readonly arguments: Json;
  /** The rule that asked for it. */
  readonly rule: string;
  readonly policy: PolicyStamp;
  readonly status: Exclude<ApprovalStatus, 'expired'>;
  readonly requested_by: string;
  readonly requested_at: number;
  readonly decided_by?: string;
  readonly expires_at: number;
  /** The withheld replies that wait on it. */
  readonly replies?: readonly string[];
  /** The tasks that wait on it. */
  readonly tasks?: readonly string[];
}

/** Finds the latest approval for one plan, action and set of arguments; its id is their hash. */
export interface ApprovalPointer {
  readonly id: string;
  readonly approval: string;
}

export function statusOf({ status, expires_at }: Approval, now: number): ApprovalStatus {
  return (status === 'pending' || status === 'granted') && now >= expires_at ? 'expired' : status;
}

/** Whether asking again meets this approval, rather than opening a new one. */
export function stillStands({ status, expires_at }: Approval, now: number): boolean {
  return status !== 'used' && now < expires_at;
}

/** An operator may change a verdict until the approval is used or has expired. */
export function decideApproval(
  approval: Approval,
  verdict: 'granted' | 'denied',
  { by, now, grantSeconds }: { by: string; now: number; grantSeconds: number },
): Outcome<Approval> {
  if (approval.status === verdict && stillStands(approval, now)) return accept(approval);
  if (!stillStands(approval, now)) {
    const state = approval.status === 'used' ? 'was already used' : 'has expired';
    return refuse(
      'conflict',
      `The approval ${approval.id} ${state}. If the agent asks again, there will be a new one.`,
    );
  }
  const seconds = verdict === 'granted' ? grantSeconds : WAITING_SECONDS;
  return accept({ ...approval, status: verdict, decided_by: by, expires_at: now + seconds * 1000 });
}
