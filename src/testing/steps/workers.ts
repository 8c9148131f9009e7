import { earlier, expectSame } from '../expect.js';
import { given, type PublishedStep, then, when } from '../step.js';
import { overrun, runDue, setWorkerOptions, startSilentWorker, USUAL_RESULT, workersOf } from '../workers.js';

/** Real time, which the scenario waits for. */
const SHORT_TIME_LIMIT_SECONDS = 0.05;

export const workerSteps: PublishedStep[] = [
  given(
    'workers try a task at most {count} time(s)',
    'workers try a task at most 3 times',
    (scenario, max_attempts: number) => setWorkerOptions(scenario, { max_attempts }),
  ),
  given(
    'workers take results of up to {count} bytes',
    'workers take results of up to 1,000 bytes',
    (scenario, max_output_bytes: number) => setWorkerOptions(scenario, { max_output_bytes }),
  ),
  given(
    'the runner breaks down on {string} {count} time(s)',
    'the runner breaks down on "draft" 2 times',
    (scenario, id: string, times: number) =>
      workersOf(scenario).scripts.set(id, () => {
        if (times-- > 0) throw new Error('The runner broke down.');
        return USUAL_RESULT;
      }),
  ),
  given(
    'the runner overruns its time limit on {string}',
    'the runner overruns its time limit on "draft"',
    (scenario, id: string) => {
      setWorkerOptions(scenario, { timeout_seconds: SHORT_TIME_LIMIT_SECONDS });
      workersOf(scenario).scripts.set(id, overrun);
    },
  ),
  given(
    'the runner answers {string} with {count} bytes',
    'the runner answers "draft" with 2,000 bytes',
    (scenario, id: string, bytes: number) => workersOf(scenario).scripts.set(id, () => 'x'.repeat(bytes)),
  ),
  given(
    'the runner of {string} uses the tool {string}',
    'the runner of "draft" uses the tool "pay"',
    (scenario, id: string, name: string) =>
      workersOf(scenario).scripts.set(id, async ({ plan_id }) => {
        const checked = await scenario.driver.checkTools({ plan: plan_id, calls: [{ name, arguments: {} }] });
        return checked.ok ? USUAL_RESULT : checked;
      }),
  ),
  given(
    'the runner of {string} makes a call that costs {money}',
    'the runner of "draft" makes a call that costs $3.00',
    (scenario, id: string, cost: string) =>
      workersOf(scenario).scripts.set(id, async ({ plan_id, model }) => {
        const input = { plan: plan_id, model, worst_case: cost };
        const called = await scenario.driver.call(input, (call) => call.report({ cost }));
        return called.ok ? USUAL_RESULT : called;
      }),
  ),
  given(
    'a worker has taken a task for {duration} and gone silent',
    'a worker has taken a task for 2 minutes and gone silent',
    startSilentWorker,
  ),

  when('a worker runs what is due', 'a worker runs what is due', runDue),
  when(
    'a worker runs what is due {duration} later',
    'a worker runs what is due 1 second later',
    (scenario, seconds: number) => {
      scenario.clock.time += seconds * 1000;
      return runDue(scenario);
    },
  ),
  when(
    '{count} workers run what is due at once',
    '4 workers run what is due at once',
    (scenario, count: number) => Promise.all(Array.from({ length: count }, () => runDue(scenario))),
  ),
  when('the silent worker answers {string}', 'the silent worker answers "late"', (scenario, result: string) =>
    earlier(
      workersOf(scenario).silent,
      'Given a worker has taken a task for 2 minutes and gone silent',
    ).answer(result),
  ),

  then('the runner was given {string}', 'the runner was given "draft, review"', (scenario, ids: string) =>
    expectSame('The order of runs', workersOf(scenario).runs.join(', '), ids),
  ),
  then('no runner was called', 'no runner was called', (scenario) =>
    expectSame('The list of runs', workersOf(scenario).runs, []),
  ),
];
