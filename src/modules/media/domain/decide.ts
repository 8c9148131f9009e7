import { decided, type Decision, type Scope } from '../../../core/decision.js';
import type { State } from '../../../core/state.js';
import type { MediaLease } from './lease.js';

/** Takes a lease that is free or has lapsed, or with `isRenewal`, one that is still this holder's. */
export function decideMediaLease(
  { now }: Scope,
  state: State,
  { id, holder }: Omit<MediaLease, 'expires_at'>,
  seconds: number,
  isRenewal: boolean,
): Decision<boolean> {
  const current = state.get('media_lease', id);
  const allowed = isRenewal ? current?.holder === holder : !current || current.expires_at <= now;
  return allowed
    ? decided(true, { type: 'media_lease_taken', lease: { id, holder, expires_at: now + seconds * 1000 } })
    : decided(false);
}

export function decideMediaRelease(
  state: State,
  { id, holder }: Omit<MediaLease, 'expires_at'>,
): Decision<null> {
  return state.get('media_lease', id)?.holder === holder
    ? decided(null, { type: 'media_lease_released', id })
    : decided(null);
}
