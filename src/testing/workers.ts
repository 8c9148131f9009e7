import { once } from 'node:events';
import type { WorkerOptions } from '../app/worker.js';
import { expectThat } from './expect.js';
import { expectNoOutage } from './replies.js';
import { type Scenario, scenarioState } from './scenario.js';
import { taskOf } from './steps/routing.js';

type Runner = NonNullable<WorkerOptions['run']>;

interface SilentWorker {
  /** Lets its runner return, and waits until the worker has tried to record that. */
  answer(result: string): Promise<unknown>;
}

interface Workers {
  options: WorkerOptions;
  /** What the runner does with a task, by id. With no entry it answers "done". */
  readonly scripts: Map<string, Runner>;
  /** The id of each task that reached a runner, in order. */
  readonly runs: string[];
  silent?: SilentWorker;
}

/** The scripted workers of a scenario. They run one task at a time, so that the order can be told. */
export const workersOf = scenarioState<Workers>(() => ({ options: {}, scripts: new Map(), runs: [] }));

export const USUAL_RESULT = 'done';

export function setWorkerOptions(scenario: Scenario, options: WorkerOptions): void {
  Object.assign(workersOf(scenario).options, options);
}

function newWorker(scenario: Scenario, run: Runner, more: WorkerOptions = {}) {
  expectNoOutage(scenario);
  const { options, runs } = workersOf(scenario);
  const { worker_model, pin } = taskOf(scenario);
  return scenario.driver.worker({
    concurrency: 1,
    [pin ? 'model' : 'default_model']: worker_model,
    ...options,
    ...more,
    run(task, context) {
      runs.push(task.id);
      return run(task, context);
    },
  });
}

export async function runDue(scenario: Scenario): Promise<void> {
  const { scripts } = workersOf(scenario);
  await newWorker(scenario, (task, context) =>
    (scripts.get(task.id) ?? (() => USUAL_RESULT))(task, context),
  ).runDue();
}

/** The worker renews its lease in real time, so moving the scenario's clock makes it look killed. */
export async function startSilentWorker(scenario: Scenario, lease_seconds: number): Promise<void> {
  const workers = workersOf(scenario);
  let taken = (): void => undefined;
  const hasTaken = new Promise<boolean>((resolve) => (taken = () => resolve(true)));
  const run: Runner = () =>
    new Promise<string>((resolve) => {
      workers.silent = { answer: (result) => (resolve(result), ended) };
      worker.stop();
      taken();
    });
  const worker = newWorker(scenario, run, { lease_seconds });
  const ended = worker.runDue();
  scenario.cleanups.push(() => (worker.hangUp(), ended));
  expectThat(await Promise.race([hasTaken, ended.then(() => false)]), 'The worker found no task to run.');
}

export const overrun: Runner = async (_task, { signal }) => {
  if (!signal.aborted) await once(signal, 'abort');
  return 'too late';
};
