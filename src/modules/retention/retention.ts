import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { describeError } from '../../core/errors.js';
import type { Retention } from './domain/pruning.js';
import { type Outcome, refuse } from '../../core/refusal.js';
import { parseMoment } from '../../text/moments.js';
import { sweep } from '../../engine/calls/holds.js';
import type { Context } from '../../engine/context.js';
import { prune, type PruneReport } from './prune.js';
import { ArchiveError, fileArchive } from './archive.js';

export interface PruneOptions {
  /** An age such as `90d`, a day in UTC, or a time with its zone. */
  readonly before: string;
  /** A file that gets audit entries, approvals and tasks as JSON Lines, before they are removed. */
  readonly archive?: string;
  readonly dry_run?: boolean;
  /** Ends the pruning after its current step. */
  readonly signal?: AbortSignal;
}

/** An archive that fails part way, as on a full disk, throws. */
export async function pruneStore(
  context: Context,
  { archive: path, signal, ...input }: PruneOptions,
): Promise<Outcome<PruneReport>> {
  const now = context.clock.now();
  // Work that starts from now on must not count as old.
  const cutoff = { before: Math.min(parseMoment(input.before, now) ?? 0, now), now };
  const archive = path === undefined || input.dry_run ? undefined : fileArchive(resolve(path));
  try {
    await archive?.([]);
  } catch (error) {
    if (error instanceof ArchiveError) return refuse('invalid_request', error.message);
    throw error;
  }
  return {
    ok: true,
    value: await prune(context.store, cutoff, { archive, signal, dry_run: input.dry_run }),
  };
}

interface RetentionLog {
  info(facts: object, message: string): void;
  error(facts: object, message: string): void;
}

const DAY_MILLISECONDS = 86_400_000;
const EVERY_MILLISECONDS = 3_600_000;
const LOOK_MILLISECONDS = 1000;

/** Applies the policy's retention now, each hour, and when it changes. The result stops that. */
export function startRetention(context: () => Context, log: RetentionLog): () => Promise<void> {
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
