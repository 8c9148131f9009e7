/**
 * Renews a lease three times within its length, until the result is called. A renewal that fails is made up for by
 * the next, and if none gets through, the lease lapses.
 */
export function startHeartbeat(leaseSeconds: number, renew: () => Promise<unknown>): () => void {
  const timer = setInterval(() => void renew().catch(() => undefined), (leaseSeconds * 1000) / 3).unref();
  return () => clearInterval(timer);
}
