import { setTimeout } from 'node:timers/promises';

// Taken now, so that it still works in a test that mocks the timers.
const sleep = setTimeout;

// Only against a hang: a loaded machine must not fail a test.
const PATIENCE_MILLISECONDS = 60_000;

/** Runs `check` until it stops throwing. */
export async function eventually<T>(check: () => T): Promise<Awaited<T>> {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(10);
    }
  }
}

/** A promise that the test fulfils when it chooses. */
export function latch(): { until: Promise<void>; open: () => void } {
  let open: () => void;
  const until = new Promise<void>((resolve) => (open = resolve));
  return { until, open };
}
