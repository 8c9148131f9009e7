import { once } from 'node:events';
import type { WorkerOptions } from '../../modules/tasks/worker.js';
import { earlier, expectSame, expectThat } from '../expect.js';
import { expectNoOutage } from '../replies.js';
import { type Scenario, scenarioState } from '../scenario.js';
import type { StepGroup } from '../step.js';
import { argumentsOfCall } from '../tool-arguments.js';
import { taskOf } from './routing.js';

type Runner = NonNullable<WorkerOptions['run']>;

interface Workers {
  options: WorkerOptions;
  /** What the runner does with a task, by id. With no entry it answers "done". */
  readonly scripts: Map<string, Runner>;
  /** The id of each task that reached a runner, in order. */
  readonly runs: string[];
  /** Lets the silent worker's runner return, and waits until the worker has tried to record that. */
  answerLate?: (result: string) => Promise<unknown>;
}

/** The scripted workers of a scenario. They run one task at a time, so that the order can be told. */
const workersOf = scenarioState<Workers>(() => ({ options: {}, scripts: new Map(), runs: [] }));

const USUAL_RESULT = 'done';

function setWorkerOptions(scenario: Scenario, options: WorkerOptions): void {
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

async function runDue(scenario: Scenario): Promise<void> {
  const { scripts } = workersOf(scenario);
  await newWorker(scenario, (task, context) =>
    (scripts.get(task.id) ?? (() => USUAL_RESULT))(task, context),
  ).runDue();
}

/** The worker renews its lease in real time, so moving the scenario's clock makes it look killed. */
async function startSilentWorker(scenario: Scenario, lease_seconds: number): Promise<void> {
  const workers = workersOf(scenario);
  let taken = (): void => undefined;
  const hasTaken = new Promise<boolean>((resolve) => (taken = () => resolve(true)));
  const run: Runner = () =>
    new Promise<string>((resolve) => {
      workers.answerLate = (result) => (resolve(result), ended);
      worker.stop();
      taken();
    });
  const worker = newWorker(scenario, run, { lease_seconds });
  const ended = worker.runDue();
  scenario.cleanups.push(() => (worker.hangUp(), ended));
  expectThat(await Promise.race([hasTaken, ended.then(() => false)]), 'The worker found no task to run.');
}

const overrun: Runner = async (_task, { signal }) => {
  if (!signal.aborted) await once(signal, 'abort');
  return 'too late';
};

/** Real time, which the scenario waits for. */
const SHORT_TIME_LIMIT_SECONDS = 0.05;

export const workerSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given(
    'workers try a task at most {holdpoint-count} time(s)',
    step('3', (scenario, max_attempts: number) => setWorkerOptions(scenario, { max_attempts })),
  );
  Given(
    'workers take results of up to {holdpoint-count} bytes',
    step('1,000', (scenario, max_output_bytes: number) => setWorkerOptions(scenario, { max_output_bytes })),
  );
  Given(
    'the runner breaks down on {holdpoint-string} {holdpoint-count} time(s)',
    step('draft', '2', (scenario, id: string, times: number) =>
      workersOf(scenario).scripts.set(id, () => {
        if (times-- > 0) throw new Error('The runner broke down.');
        return USUAL_RESULT;
      }),
    ),
  );
  Given(
    'the runner overruns its time limit on {holdpoint-string}',
    step('draft', (scenario, id: string) => {
      setWorkerOptions(scenario, { timeout_seconds: SHORT_TIME_LIMIT_SECONDS });
      workersOf(scenario).scripts.set(id, overrun);
    }),
  );
  Given(
    'the runner answers {holdpoint-string} with {holdpoint-count} bytes',
    step('draft', '2,000', (scenario, id: string, bytes: number) =>
      workersOf(scenario).scripts.set(id, () => 'x'.repeat(bytes)),
    ),
  );
  Given(
    'the runner of {holdpoint-string} uses the tool {holdpoint-string}',
    step('draft', 'pay', (scenario, id: string, name: string) => {
      const call = { name, arguments: argumentsOfCall(scenario, name) };
      workersOf(scenario).scripts.set(id, async ({ plan_id }) => {
        const checked = await scenario.driver.checkTools({ plan: plan_id, calls: [call] });
        return checked.ok ? USUAL_RESULT : checked;
      });
    }),
  );
  Given(
    'the runner of {holdpoint-string} makes a call that costs {holdpoint-money}',
    step('draft', '$3.00', (scenario, id: string, cost: string) =>
      workersOf(scenario).scripts.set(id, async ({ plan_id, model }) => {
        const input = { plan: plan_id, model, worst_case: cost };
        const called = await scenario.driver.call(input, (call) => call.report({ cost }));
        return called.ok ? USUAL_RESULT : called;
      }),
    ),
  );
  Given(
    'a worker has taken a task for {holdpoint-duration} and gone silent',
    step('2 minutes', startSilentWorker),
  );

  When('a worker runs what is due', step(runDue));
  When(
    'a worker runs what is due {holdpoint-duration} later',
    step('1 second', (scenario, seconds: number) => {
      scenario.clock.time += seconds * 1000;
      return runDue(scenario);
    }),
  );
  When(
    '{holdpoint-count} workers run what is due at once',
    step('4', (scenario, count: number) =>
      Promise.all(Array.from({ length: count }, () => runDue(scenario))),
    ),
  );
  When(
    'the silent worker answers {holdpoint-string}',
    step('late', (scenario, result: string) =>
      earlier(
        workersOf(scenario).answerLate,
        'Given a worker has taken a task for 2 minutes and gone silent',
      )(result),
    ),
  );

  Then(
    'the runner was given {holdpoint-string}',
    step('draft, review', (scenario, ids: string) =>
      expectSame('The order of runs', workersOf(scenario).runs.join(', '), ids),
    ),
  );
  Then(
    'no runner was called',
    step((scenario) => expectSame('The list of runs', workersOf(scenario).runs, [])),
  );
};
