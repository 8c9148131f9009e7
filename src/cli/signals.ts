/** Runs `work`, which ends gently after a first request to stop. Any further one calls `hurry`. */
export async function untilStopped<T>(
  work: (stopped: Promise<void>) => Promise<T>,
  hurry: () => void,
  others: readonly NodeJS.Signals[] = [],
): Promise<T> {
  const signals = ['SIGTERM', 'SIGINT', ...others];
  let next = hurry;
  const stopped = new Promise<void>((resolve) => (next = resolve));
  function heard(): void {
    next();
    next = hurry;
  }
  for (const signal of signals) process.on(signal, heard);
  try {
    return await work(stopped);
  } finally {
    for (const signal of signals) process.off(signal, heard);
  }
}
