import type { Refusal } from '../core/refusal.js';
import { callModel } from '../gateway/call-model.js';
import type { ModelOutput } from '../gateway/formats/compose.js';
import type { Lease } from './lease.js';
import type { Paid } from './paid.js';
import { type Part, PARTS } from './questions.js';
import type { Handler } from './records/output.js';
import { LEASE_LOST, type Obstacle, type Run } from './run.js';

export const MOST_TRIES = 5;
const CALL_MILLISECONDS = 600_000;

export interface Job {
  readonly path: string;
  readonly label: string;
  readonly handler: Handler;
  readonly plan: string;
  readonly budget: string | undefined;
  readonly paid: Paid;
  readonly lease: Lease;
}

type Ending = 'answered' | 'analysis_failed' | Obstacle;

const NO_MODEL: Obstacle = {
  code: 'unknown_model',
  message: 'Nothing says which model transcribes. Add "transcribe_model: NAME" under media in the policy.',
  outage: false,
};

// These reject the piece itself. Any other status may be a fault of the set-up, which should mark no file.
const OF_CONTENT = new Set([413, 415, 422]);
const OF_ROUTING = new Set(['capability_blocked', 'context_too_large', 'unknown_model', 'unknown_tier']);

function obstacleOf({ code, message, rule }: Refusal, handler: Handler): Obstacle {
  const setting = handler === 'transcribe' ? 'media.transcribe_model' : 'media.describe_tier';
  const lines = [rule, OF_ROUTING.has(code) && setting].filter((line) => line && !message.includes(line));
  const where = lines.length > 0 ? ` See ${lines.join(' and ')} in the policy.` : '';
  return { code, message: message + where, outage: false };
}

async function answerPart(run: Run, job: Job, { place, input, request, read }: Part): Promise<Ending> {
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
    if (answered.kind === 'rejection' && OF_CONTENT.has(answered.status ?? 0)) {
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

/** Gets a row for each part that has none. It stops at the first that gets none, as the rest may fare no better. */
export async function analyse(run: Run, job: Job): Promise<Ending> {
  const settings = run.context.policy.media;
  if (job.handler === 'transcribe' && settings.transcribe_model === undefined) return NO_MODEL;
  const outage = run.outages.get(job.handler);
  if (outage) return outage;
  for await (const part of PARTS[job.handler](job.path, settings)) {
    if (job.paid.has(part.place.index)) continue;
    run.progress(`${job.label}: asking about ${Math.floor(part.place.start_seconds)} s`);
    const ending = await answerPart(run, job, part);
    if (ending !== 'answered') return ending;
  }
  return 'answered';
}
