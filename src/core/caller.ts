import type { Labels } from './labels.js';

export const ROLES = ['agent', 'operator', 'observer'] as const;
export type Role = (typeof ROLES)[number];

/** Who is asking. Without a role it is the library or the CLI, which hold the store and so may do anything. */
export interface Caller {
  /** The name that the audit trail records, and under which an agent owns its plans and sessions. */
  readonly name: string;
  readonly role?: Role;
  /** The budget that all of its calls are charged to. */
  readonly budget?: string;
  /** The one plan in which it acts, with the children that it opens. */
  readonly plan?: string;
  /** Labels that all of its requests carry, whatever they say themselves. */
  readonly labels?: Labels;
}

export interface AccessKey extends Caller {
  /** The SHA-256 of the key, which itself is never stored. */
  readonly id: string;
  readonly role: Role;
  readonly created_at: number;
  readonly revoked_at?: number;
  /** It is refused until an operator resumes it. */
  readonly suspended_at?: number;
}

/** Finds the latest key of a name, which is its id. */
export interface KeyPointer {
  readonly id: string;
  readonly key: string;
}

/** Keeps other agents from claiming a plan that a key was made for. Its id is the plan's. */
export interface PlanReservation {
  readonly id: string;
}

/** A browser that has shown an operator key. Its id is the hash of its secret, which is never stored. */
export interface SignIn {
  readonly id: string;
  /** The key's id rather than its name, so that a new key of that name does not revive it. */
  readonly key: string;
  readonly expires_at: number;
}
