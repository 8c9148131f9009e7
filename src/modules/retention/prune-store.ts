import { resolve } from 'node:path';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import type { Context } from '../../engine/context.js';
import { parseMoment } from '../../text/times.js';
import { ArchiveError, fileArchive } from './archive.js';
import { prune, type PruneReport } from './prune.js';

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
  return accept(await prune(context.store, cutoff, { archive, signal, dry_run: input.dry_run }));
}
