import { decided, type Decision, type Scope } from '../../../core/decision.js';
import type { State } from '../../../core/state.js';

/** One process's exclusive claim on a recording or a segment. It lapses unless it is renewed. */
export interface MediaLease {
  readonly id: string;
  readonly holder: string;
  readonly expires_at: number;
}

type Claimant = Pick<MediaLease, 'id' | 'holder'>;

/** Takes a lease that is free or has lapsed, or with `isRenewal`, one that is still this holder's. */
export function decideMediaLease(
  { now }: Scope,
  state: State,
  { id, holder }: Claimant,
  seconds: number,
  isRenewal: boolean,
): Decision<boolean> {
  const current = state.get('media_lease', id);
  const allowed = isRenewal ? current?.holder === holder : !current || current.expires_at <= now;
  return allowed
    ? decided(true, { type: 'media_lease_taken', lease: { id, holder, expires_at: now + seconds * 1000 } })
    : decided(false);
}

export function decideMediaRelease(state: State, { id, holder }: Claimant): Decision<null> {
  return state.get('media_lease', id)?.holder === holder
    ? decided(null, { type: 'media_lease_released', id })
    : decided(null);
}
