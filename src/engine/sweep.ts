import { expireHolds } from './calls/lease.js';
import type { Context } from './context.js';
import { forgetExpiredReplies } from './withheld.js';

/** Does what has fallen due. Any process may, at any time. */
export async function sweep(context: Context): Promise<void> {
  await expireHolds(context);
  await forgetExpiredReplies(context);
}
