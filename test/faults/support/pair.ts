import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestContext } from 'node:test';
import type { Exchange } from '../../server/support/client.js';
import { scratchFolder } from '../../support/scratch.js';
import type { newDrill } from './drill.js';
import { outcomeOf } from './load.js';

/** Longer than a hold lasts once nobody renews it. */
export const PAST_A_HOLD_MILLISECONDS = 360_000;

/** Two servers, each replaced when it is killed. Their clock can be moved on, so that no drill waits for a lease. */
export async function startPair(
  test: TestContext,
  drill: Awaited<ReturnType<typeof newDrill>>,
  env: Record<string, string> = {},
) {
  const file = join(scratchFolder(), 'clock');
  let ahead = 0;
  function skip(milliseconds: number): void {
    writeFileSync(`${file}.new`, String((ahead += milliseconds)));
    renameSync(`${file}.new`, file);
  }
  skip(0);
  const start = () =>
    drill.serve({
      nodeOptions: ['--import', new URL('shifted-clock.js', import.meta.url).href],
      env: { ...env, DRILL_CLOCK: file },
    });
  const servers = await Promise.all([start(), start()]);
  const url = (server: number): string => servers[server % 2].url;

  return {
    url,
    skip,
    now: (): number => Date.now() + ahead,
    async kill(...which: number[]): Promise<void> {
      await Promise.all(which.map((index) => servers[index].close()));
      await Promise.all(which.map(async (index) => (servers[index] = await start())));
    },
    /** Sends a request again whenever its connection is lost, as a client would, each time to the other server. */
    async insist(first: number, request: (url: string) => Exchange): Promise<string> {
      for (let server = first; !test.signal.aborted; server++) {
        const outcome = await outcomeOf(request(url(server)));
        if (outcome !== 'connection_lost') return outcome;
        await sleep(25);
      }
      return 'given_up';
    },
  };
}
