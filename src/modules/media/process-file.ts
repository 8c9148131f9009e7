import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { resumePlan } from '../../engine/plans/plans.js';
import { analyse, type FileJob, MOST_TRIES } from './analyse.js';
import { folderOf, replaceAtomically } from './disk.js';
import { outputOf, pathOf } from './domain/names.js';
import { formatOutput, type Header } from './domain/output.js';
import type { JournalFile } from './domain/status.js';
import { readSegment } from './journal.js';
import type { Lease } from './lease.js';
import { openPaidAnswers } from './paid-answers.js';
import { LEASE_LOST, type Obstacle, planIdOf, type ProcessingRun, uploaderOf } from './run.js';
import { judgeSoundtrack } from './soundtrack.js';
import { mightHoldSpeech, triage, UndecodableError } from './triage/index.js';

type State = Header['_processing']['state'];

/** What one run did with one file. */
export interface FileEnd {
  readonly state: State | 'pending' | 'deleted';
  readonly reason_code: string;
  /** What somebody should know or do. */
  readonly message?: string;
  readonly outage?: boolean;
  /** For a video with speech: whether that went untranscribed. */
  readonly speech_unheard?: boolean;
}

export function leftPending({ code, message, outage }: Obstacle): FileEnd {
  return { state: 'pending', reason_code: code, message, outage };
}

const GAVE_UP = `The model gave ${MOST_TRIES} answers that could not be used. "media process --redo" tries again, and pays only for what is missing.`;

const UNHEARD =
  'Its sound was not transcribed. To have that done, set "transcribe_video: true" under media in the policy, and run "media process --redo".';

/** Gives a recording its outcome, under its lease. Undefined when another run has seen to it meanwhile. */
export async function processFile(
  run: ProcessingRun,
  seen: JournalFile,
  lease: Lease,
): Promise<FileEnd | undefined> {
  const { context } = run;
  const { journal, preserve_all, transcribe_video } = context.policy.media;
  const entries = await readSegment(journal, seen);
  const entry = entries.find(({ file }) => file === seen.file);
  if (!entry) return undefined;
  const recordedAt = entry.output.header?._processing.attempted_at;
  if (recordedAt !== undefined && recordedAt !== seen.output.header?._processing.attempted_at)
    return undefined;
  const twin = entries.find((other) => other !== entry && outputOf(other.file) === outputOf(entry.file));
  if (twin) {
    const message = `It shares its stem with "${twin.file}", so they would share an output. Rename one.`;
    return leftPending({ code: 'conflict', message, outage: false });
  }

  const folder = folderOf(journal, entry);
  const [path, output] = [join(folder, entry.file), join(folder, outputOf(entry.file))];
  const label = `${pathOf(entry)}/${entry.file}`;
  const attempted_at = new Date(context.clock.now()).toISOString();
  run.progress(`${label}: triage`);
  const triaged = await triage(path);
  const { kind, verdict, reason_code, qualified_count, unheard } = triaged;
  const sound = await judgeSoundtrack(path, triaged, transcribe_video);
  const partial = verdict === 'partial' || sound.damaged;
  // A redo keeps a transcript that an earlier policy paid for.
  let transcribed = entry.output.header?.speech_unheard === false;
  const handler = kind === 'video' ? 'describe' : 'transcribe';
  const paid = await openPaidAnswers(output, entry.output.rows);

  async function record(state: State, reason: string, message?: string): Promise<FileEnd> {
    if (!(await lease.renew())) return leftPending(LEASE_LOST);
    const speech = sound.fate !== 'no speech' && { speech_unheard: !transcribed };
    const header: Header = {
      _processing: { state, reason_code: reason, handler, attempted_at },
      ...(kind === 'video' && { qualified_count: qualified_count ?? 0 }),
      ...(partial && state !== 'empty' && { partial }),
      ...speech,
    };
    await replaceAtomically(output, formatOutput(header, paid.rows()));
    await paid.clear();
    const hint = header.speech_unheard && !transcribe_video ? UNHEARD : undefined;
    return { state, reason_code: reason, message: message ?? hint, ...speech };
  }

  const silent = verdict === 'empty' && kind === 'audio' && !unheard && paid.rows().length === 0;
  if (silent && !preserve_all && !(await mightHoldSpeech(path))) {
    // The recording goes last, so that a crash in between leaves it pending.
    await rm(output, { force: true });
    await paid.clear();
    await rm(path);
    return { state: 'deleted', reason_code };
  }
  const withSound = sound.fate === 'transcribe' || transcribed;
  if (verdict === 'failed' || (verdict === 'empty' && !withSound)) return record(verdict, reason_code);

  const plan = planIdOf(entry, entry.file);
  await resumePlan(context, plan);
  const uploader = { ...(await uploaderOf(context, entry)), key: entry.key };
  const job: FileJob = { path, label, handler, plan, uploader, paid, lease };
  async function analyseAll(): ReturnType<typeof analyse> {
    if (sound.fate === 'transcribe') {
      const heard = await analyse(run, { ...job, handler: 'transcribe', paid: paid.soundtrack });
      transcribed = heard === 'answered';
      if (!transcribed) return heard;
    }
    return verdict === 'empty' ? 'answered' : analyse(run, job);
  }
  const result = await analyseAll().catch((error: unknown) => {
    if (error instanceof UndecodableError) return 'corrupt_input' as const;
    throw error;
  });
  if (result === 'corrupt_input') return record('failed', result);
  if (result === 'answered') return record('analyzed', partial ? 'damaged_input' : 'ok');
  return result === 'analysis_failed' ? record('failed', result, GAVE_UP) : leftPending(result);
}
