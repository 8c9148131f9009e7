import type { Hold } from '../../core/calls/hold.js';
import type { Context } from '../context.js';
import { StoreUnavailableError } from '../store.js';
import { type CallEnd, type Charge, chargeFor, renewHold, settle } from './settle.js';

const SETTLE_AGAIN_MILLISECONDS = 2000;
const MOST_SETTLE_ATTEMPTS = 150;

/** Renews a hold until the returned function is called. */
export function keepAlive(context: Context, hold: Hold, seconds: number): () => void {
  // A renewal that fails is made up for by the next; if none gets through, the hold expires.
  const timer = setInterval(
    () => void renewHold(context, hold, seconds).catch(() => false),
    (seconds * 1000) / 3,
  );
  timer.unref();
  return () => clearInterval(timer);
}

/**
 * Settles a call whose reply is already paid for, so an outage must not cost the caller that reply.
 * The settlement is then tried again in the background, and the hold covers it in the meantime.
 */
export async function settleSoon(context: Context, hold: Hold, end: CallEnd, attempt = 1): Promise<Charge> {
  try {
    return (await settle(context, hold, end)) ?? chargeFor(hold, end);
  } catch (error) {
    if (!(error instanceof StoreUnavailableError)) throw error;
    if (attempt < MOST_SETTLE_ATTEMPTS) {
      setTimeout(() => void settleSoon(context, hold, end, attempt + 1), SETTLE_AGAIN_MILLISECONDS).unref();
    }
    return chargeFor(hold, end);
  }
}

const NEVER_CONNECTED = new Set([
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'UND_ERR_CONNECT_TIMEOUT',
]);

/** Whether an error shows that the provider did no work: it answered with an error status, or was never reached. */
export function costNothing(error: unknown, depth = 5): boolean {
  if (typeof error !== 'object' || error === null || depth === 0) return false;
  const { status, statusCode, code, cause } = error as Record<string, unknown>;
  const answered = status ?? statusCode;
  if (typeof answered === 'number') return answered >= 400;
  return (typeof code === 'string' && NEVER_CONNECTED.has(code)) || costNothing(cause, depth - 1);
}
