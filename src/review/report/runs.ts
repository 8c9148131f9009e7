import type { Envelope, Pickle, PickleStep, TestStepResult } from '@cucumber/messages';
import { type EngineAnswer, ANSWER_MEDIA_TYPE, withoutCommands } from './answers.js';

export type Status = 'passed' | 'failed' | 'skipped';

export interface StepRun {
  /** Absent for a hook. */
  readonly step?: PickleStep;
  readonly answers: EngineAnswer[];
  status: Status;
  message?: string;
}

export interface ScenarioRun {
  readonly pickle: Pickle;
  readonly steps: readonly StepRun[];
}

function finish(run: StepRun, { status, exception, message }: TestStepResult): void {
  const name = String(status).toLowerCase();
  run.status = name === 'passed' || name === 'skipped' ? name : 'failed';
  if (run.status === 'failed') run.message = exception?.message ?? message ?? `This step is ${name}.`;
}

/** Each scenario that ran, with the result of each step and the answers attached to it. */
export function readRuns(messages: readonly Envelope[]): ScenarioRun[] {
  const pickles = new Map<string, Pickle>();
  const steps = new Map<string, StepRun>();
  const runs: ScenarioRun[] = [];
  for (const { pickle, testCase, attachment, testStepFinished } of messages) {
    if (pickle) pickles.set(pickle.id, pickle);
    const planned = testCase && pickles.get(testCase.pickleId);
    if (planned) {
      const own = testCase.testSteps.map(({ id, pickleStepId }) => {
        const step = planned.steps.find((candidate) => candidate.id === pickleStepId);
        const run: StepRun = { step, answers: [], status: 'skipped' };
        steps.set(id, run);
        return run;
      });
      runs.push({ pickle: planned, steps: own });
    }
    if (attachment?.mediaType === ANSWER_MEDIA_TYPE) {
      const encoding = String(attachment.contentEncoding) === 'BASE64' ? 'base64' : 'utf8';
      const answer = JSON.parse(Buffer.from(attachment.body, encoding).toString()) as EngineAnswer;
      steps
        .get(attachment.testStepId ?? '')
        ?.answers.push({ ...answer, reason: withoutCommands(answer.reason) });
    }
    const finished = testStepFinished && steps.get(testStepFinished.testStepId);
    if (finished) finish(finished, testStepFinished.testStepResult);
  }
  return runs;
}
