import type { Refusal } from '../core/refusal.js';
import { callModel } from '../gateway/call-model.js';
import type { ModelOutput } from '../gateway/formats/compose.js';
import type { Lease } from './lease.js';
import type { PaidAnswers } from './paid.js';
import { type Part, PARTS } from './questions.js';
import type { Handler } from './records/output.js';
import { LEASE_LOST, type Obstacle, type ProcessingRun } from './run.js';

export const MOST_TRIES = 5;
const CALL_MILLISECONDS = 600_000;

export interface FileJob {
  readonly path: string;
  readonly label: string;
  readonly handler: Handler;
  readonly plan: string;
  readonly budget: string | undefined;
  readonly paid: PaidAnswers;
  readonly lease: Lease;
}

type AnalysisResult = 'answered' | 'analysis_failed' | Obstacle;

const NO_MODEL: Obstacle = {
  code: 'unknown_model',
  message: 'Nothing says which model transcribes. Add "transcribe_model: NAME" under media in the policy.',
  outage: false,
};

// With these statuses the provider rejects the content. Any other may be a configuration fault, and leaves
// the file pending.
const CONTENT_STATUSES = new Set([413, 415, 422]);
const ROUTING_CODES = new Set(['capability_blocked', 'context_too_large', 'unknown_model', 'unknown_tier']);

function obstacleOf({ code, message, rule }: Refusal, handler: Handler): Obstacle {
  const setting = handler === 'transcribe' ? 'media.transcribe_model' : 'media.describe_tier';
  const lines = [rule, ROUTING_CODES.has(code) && setting].filter((line) => line && !message.includes(line));
  const where = lines.length > 0 ? ` See ${lines.join(' and ')} in the policy.` : '';
  return { code, message: message + where, outage: false };
}

async function answerPart(
  run: ProcessingRun,
  job: FileJob,
  { place, input, request, read }: Part,
): Promise<AnalysisResult> {
  const { paid, plan, budget, handler } = job;
  const textOf = ({ text, truncated }: ModelOutput): string | undefined =>
    truncated || text === undefined ? undefined : read(text);
  while (paid.badAnswers(place.index) < MOST_TRIES) {
    if (!(await job.lease.renew())) return LEASE_LOST;
    const answered = await callModel(run.context, await run.gateway(), {
      // The engine takes it as a retry only after a call that failed, in this run or an earlier one.
      request: { ...request, plan, budget, retry: true, hold_seconds: run.lease_seconds },
      input,
      signal: AbortSignal.timeout(CALL_MILLISECONDS),
      accepts: (answer) => textOf(answer) !== undefined,
    });
    if (answered.kind === 'refused') return obstacleOf(answered.refusal, handler);
    if (answered.kind === 'rejection' && CONTENT_STATUSES.has(answered.status ?? 0)) {
      await paid.keepBadAnswer(place.index);
      continue;
    }
    if (answered.kind !== 'answer') {
      const obstacle = { code: answered.code, message: answered.message, outage: answered.kind === 'outage' };
      if (obstacle.outage) run.outages.set(handler, obstacle);
      return obstacle;
    }
    const text = textOf(answered);
    if (text !== undefined) {
      await paid.keep({ ...place, text, model: answered.model });
      return 'answered';
    }
    await paid.keepBadAnswer(place.index);
  }
  return 'analysis_failed';
}

/**
 * Asks the model about each part that has no saved answer. It stops at the first failure, as the rest would
 * likely fail too.
 */
export async function analyse(run: ProcessingRun, job: FileJob): Promise<AnalysisResult> {
  const settings = run.context.policy.media;
  if (job.handler === 'transcribe' && settings.transcribe_model === undefined) return NO_MODEL;
  const outage = run.outages.get(job.handler);
  if (outage) return outage;
  for await (const part of PARTS[job.handler](job.path, settings)) {
    if (job.paid.has(part.place.index)) continue;
    run.progress(`${job.label}: asking about ${Math.floor(part.place.start_seconds)} s`);
    const result = await answerPart(run, job, part);
    if (result !== 'answered') return result;
  }
  return 'answered';
}
