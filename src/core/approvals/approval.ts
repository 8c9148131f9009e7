import type { Caller } from '../caller.js';
import type { Json } from '../json.js';
import type { PolicyStamp } from '../policy.js';

export const APPROVAL_STATUSES = ['pending', 'granted', 'denied', 'used', 'expired'] as const;
export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

/** The statuses from which a grant changes something. */
export const OPEN_STATUSES = ['pending', 'denied'] as const;
export type OpenStatus = (typeof OPEN_STATUSES)[number];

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
  /** For a tool call, every rule that asked, and what they say. */
  readonly rules?: readonly string[];
  readonly message?: string;
  /** How many different operators must grant it. Default: one. */
  readonly approvers?: number;
  /** Those who have, if it needs more than one. It is pending until there are enough. */
  readonly granted_by?: readonly string[];
  /** The keys that made theirs. */
  readonly granted_through?: readonly string[];
  readonly policy: PolicyStamp;
  readonly status: Exclude<ApprovalStatus, 'expired'>;
  readonly requested_by: string;
  readonly requested_at: number;
  readonly decided_by?: string;
  /** Format 1 did not keep this. */
  readonly decided_at?: number;
  readonly expires_at: number;
  /** The withheld replies that wait on it. */
  readonly replies?: readonly string[];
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

/**
 * Whether an operator is among those who have granted an approval that needs several. Whoever makes a key sees
 * it, so keys that have a name or a maker in common are one approver.
 */
export function hasGranted(
  { granted_by = [], granted_through = [] }: Approval,
  { name, made_by = [] }: Caller,
): boolean {
  const counted = new Set([...granted_by, ...granted_through].map((each) => each.toLowerCase()));
  return [name, ...made_by].some((each) => counted.has(each.toLowerCase()));
}

/** Whether a refusal with this code only waits for an operator. */
export const asksForApproval = (code: unknown): boolean =>
  code === 'confirmation_required' || code === 'consent_required';
