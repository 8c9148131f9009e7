import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { describeError } from '../../core/errors.js';
import { sweep } from '../../engine/calls/holds.js';
import type { Context } from '../../engine/context.js';
import { fileArchive } from './archive.js';
import type { Retention } from './domain/pruning.js';
import { prune } from './prune.js';

const DAY_MILLISECONDS = 86_400_000;
const EVERY_MILLISECONDS = 3_600_000;
const LOOK_MILLISECONDS = 1000;

/** Applies the policy's retention now, each hour, and when it changes. The result stops that. */
export function startRetention(context: () => Context, log: Logger): () => Promise<void> {
  const stop = new AbortController();
  // Servers may share the folder, and each has its own files in it.
  const own = randomBytes(4).toString('hex');

  async function apply({ days, archive: folder }: Retention): Promise<void> {
    const { store, clock } = context();
    const now = clock.now();
    const name = `${new Date(now).toISOString().slice(0, 10)}-${own}.jsonl`;
    const archive = folder === undefined ? undefined : fileArchive(join(folder, name));
    const cutoff = { before: now - days * DAY_MILLISECONDS, now };
    const { before, dry_run, broken, ...counts } = await prune(store, cutoff, {
      archive,
      signal: stop.signal,
    });
    if (Object.values(counts).some(Boolean)) log.info({ before, ...counts }, 'old history was pruned');
    if (broken.length > 0)
      log.error(
        { plans: broken.slice(0, 20) },
        'broken audit chains were not pruned; run "holdpoint audit verify"',
      );
    // The hold of a process that died would keep its plan's trail for good.
    await sweep(context());
  }

  let last = { terms: '', at: -Infinity };
  let running: Promise<void> | undefined;
  function look(): void {
    const { policy, clock } = context();
    const [terms, at] = [JSON.stringify(policy.retention), clock.now()];
    if (!policy.retention || running || (terms === last.terms && at < last.at + EVERY_MILLISECONDS)) return;
    last = { terms, at };
    running = apply(policy.retention)
      .catch((error) =>
        log.error({ error: describeError(error) }, 'pruning failed; it is tried again in an hour'),
      )
      .finally(() => (running = undefined));
  }
  const timer = setInterval(look, LOOK_MILLISECONDS).unref();
  look();
  return async () => {
    clearInterval(timer);
    stop.abort();
    await running;
  };
}
