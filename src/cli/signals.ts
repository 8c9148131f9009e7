import type { Cli } from './cli.js';

/** Calls `listener` for these signals until the command ends, in place of what they would do. */
export function onSignals({ atEnd }: Cli, signals: readonly NodeJS.Signals[], listener: () => void): void {
  for (const signal of signals) {
    process.on(signal, listener);
    atEnd(() => process.off(signal, listener));
  }
}

/** Resolves at the first stop signal, for a graceful shutdown. Each further one calls `forceStop`. */
export function whenStopped(
  cli: Cli,
  forceStop?: () => void,
  others: readonly NodeJS.Signals[] = [],
): Promise<void> {
  let count = 0;
  return new Promise((resolve) => {
    onSignals(cli, ['SIGTERM', 'SIGINT', ...others], () => (count++ === 0 ? resolve() : forceStop?.()));
  });
}
