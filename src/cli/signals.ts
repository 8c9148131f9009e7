/**
 * Runs `work`. The first stop signal resolves `stopped`, for a graceful shutdown; each further one calls
 * `forceStop`.
 */
export async function untilStopped<T>(
  work: (stopped: Promise<void>) => Promise<T>,
  forceStop: () => void,
  others: readonly NodeJS.Signals[] = [],
): Promise<T> {
  const signals = ['SIGTERM', 'SIGINT', ...others];
  let next = forceStop;
  const stopped = new Promise<void>((resolve) => (next = resolve));
  function onSignal(): void {
    next();
    next = forceStop;
  }
  for (const signal of signals) process.on(signal, onSignal);
  try {
    return await work(stopped);
  } finally {
    for (const signal of signals) process.off(signal, onSignal);
  }
}
