const STOP_SIGNALS = ['SIGTERM', 'SIGINT'] as const;

/** Runs `work`, which ends gently after a first request to stop. Any further one calls `hurry`. */
export async function untilStopped<T>(
  work: (stopped: Promise<void>) => Promise<T>,
  hurry: () => void,
): Promise<T> {
  let next = hurry;
  const stopped = new Promise<void>((resolve) => (next = resolve));
  function heard(): void {
    next();
    next = hurry;
  }
  for (const signal of STOP_SIGNALS) process.on(signal, heard);
  try {
    return await work(stopped);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, heard);
  }
}
