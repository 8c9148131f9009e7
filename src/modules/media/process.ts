import * as z from 'zod';
import { describeError } from '../../core/errors.js';
import { checkInput, functionSchema } from '../../core/input.js';
import { accept, type Outcome } from '../../core/refusal.js';
import type { Context } from '../../engine/context.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { checkDay, pathOf, type Segment } from './domain/names.js';
import { type JournalFile, labelOf, type MediaStatus, stateOf } from './domain/status.js';
import { queueFollowUps } from './follow-up.js';
import { listSegments, readSegment, statusOf } from './journal.js';
import { awaitLease, DEFAULT_LEASE_SECONDS, type Lease, tryLease } from './lease.js';
import { type FileEnd, leftPending, processFile } from './process-file.js';
import type { ProcessingRun } from './run.js';
import { MediaToolError } from './triage/index.js';

const optionsSchema = z.strictObject({
  /** Judges the recordings that have an outcome again. Their rows are kept, and not paid for again. */
  redo: z.boolean().default(false),
  /** How long a killed run's file waits before another takes it. */
  lease_seconds: z.number().positive().max(86_400).default(DEFAULT_LEASE_SECONDS),
  onProgress: functionSchema<ProcessingRun['progress']>().optional(),
});

export type MediaOptions = z.input<typeof optionsSchema>;

export interface ProcessedFile extends FileEnd {
  readonly day: string;
  readonly segment: string;
  readonly file: string;
}

export interface MediaReport extends MediaStatus {
  /** The files that this run worked on. */
  readonly processed: readonly ProcessedFile[];
  /** The ids of the follow-up tasks that it queued. */
  readonly tasks: readonly string[];
}

const leasePathOf = (entry: JournalFile): string => `${pathOf(entry)}/${entry.file}`;

/** An error leaves this file pending. A missing tool or store would fail every file, so it ends the run. */
async function attempt(run: ProcessingRun, entry: JournalFile, lease: Lease): Promise<ProcessedFile[]> {
  const end = await processFile(run, entry, lease)
    .catch((error: unknown) => {
      if (error instanceof MediaToolError || error instanceof StoreUnavailableError) throw error;
      return leftPending({ code: 'processing_error', message: describeError(error), outage: true });
    })
    .finally(() => lease.release());
  return end ? [{ day: entry.day, segment: labelOf(entry), file: entry.file, ...end }] : [];
}

/** Gives each pending recording of a day, or of every day, its outcome, and queues the follow-ups that are due. */
export async function processMedia(
  context: Context,
  gateway: ProcessingRun['gateway'],
  day: string | undefined,
  options: MediaOptions = {},
): Promise<Outcome<MediaReport>> {
  const checkedDay = day === undefined ? undefined : checkDay(day);
  if (checkedDay && !checkedDay.ok) return checkedDay;
  const checked = checkInput('The set of options', optionsSchema, options);
  if (!checked.ok) return checked;
  const { redo, lease_seconds, onProgress: progress = () => undefined } = checked.value;
  const run: ProcessingRun = { context, gateway, lease_seconds, progress, outages: new Map() };
  const { journal } = context.policy.media;
  const segments = await listSegments(journal, day);
  const processed: ProcessedFile[] = [];
  const tasks: string[] = [];
  const busy: JournalFile[] = [];

  let refused: Outcome<MediaReport> | undefined;
  async function followUp(segment: Segment): Promise<void> {
    const queued = await queueFollowUps(context, segment);
    if (queued.ok) tasks.push(...queued.value);
    else refused ??= queued;
  }

  for (const segment of segments) {
    for (const entry of await readSegment(journal, segment)) {
      if (!entry.has_recording || (!redo && stateOf(entry) !== 'pending')) continue;
      const lease = await tryLease(context, leasePathOf(entry), lease_seconds);
      if (lease) processed.push(...(await attempt(run, entry, lease)));
      else busy.push(entry);
    }
    await followUp(segment);
  }
  // Another run holds these files' leases. It may have died, so wait until each is released or expires.
  for (const entry of busy) {
    progress(`${leasePathOf(entry)}: waiting for another run`);
    const lease = await awaitLease(context, leasePathOf(entry), lease_seconds);
    processed.push(...(await attempt(run, entry, lease)));
    await followUp(entry);
  }
  return refused ?? accept({ ...(await statusOf(journal, segments)), processed, tasks });
}
