import type { Worker, WorkerOptions } from '../../modules/tasks/worker.js';
import type { AgentRun, Driver } from '../../testing/driver.js';
import { ANSWER_MEDIA_TYPE, ANSWERS, describeDecision, describeTask, type EngineAnswer } from './answers.js';

interface Attaching {
  attach(data: string, mediaType: string): unknown;
}

type Note = (answers: readonly EngineAnswer[]) => void;
type Method = (...parameters: unknown[]) => unknown;

function listening<T extends object>(target: T, prefix: string, note: Note): T {
  return new Proxy(target, {
    get(_target, key) {
      const member: unknown = Reflect.get(target, key);
      const name = prefix + String(key);
      if (typeof member === 'object' && member !== null && prefix === '')
        return listening(member, `${name}.`, note);
      const describe = Object.hasOwn(ANSWERS, name) ? ANSWERS[name] : undefined;
      if (!describe) return member;
      const hear = (result: unknown): void => note(describe(result as never));
      return (...parameters: unknown[]) => {
        const result = (member as Method).apply(target, parameters);
        // The step gets the very same promise, so recording cannot change the order of a race.
        if (result instanceof Promise) result.then(hear, () => undefined);
        else hear(result);
        return result;
      };
    },
  });
}

/** A worker answers only with a tally, so its decisions are read from the tasks that it changed. */
function listeningWorker(driver: Driver, options: WorkerOptions, told: Set<string>, note: Note): Worker {
  const worker = driver.worker(options);
  async function runDue(): ReturnType<Worker['runDue']> {
    const tally = await worker.runDue();
    for await (const task of driver.tasks.list()) {
      const state = JSON.stringify([task.id, task.status, task.attempts, task.waiting_for]);
      if (!told.has(state)) note(describeTask(task));
      told.add(state);
    }
    return tally;
  }
  return { ...worker, runDue };
}

/** The same driver, which also attaches each of the engine's answers to the step that asked. */
export function recordAnswers(driver: Driver, world: object): Driver {
  const note: Note = (answers) => {
    try {
      for (const answer of answers) (world as Attaching).attach(JSON.stringify(answer), ANSWER_MEDIA_TYPE);
    } catch {
      // Cucumber refuses an attachment once its scenario is over. A late answer belongs to no step.
    }
  };
  const told = new Set<string>();
  const worker = (options: WorkerOptions): Worker => listeningWorker(driver, options, told, note);
  const gatewayFetch = (run: AgentRun): typeof fetch | undefined =>
    driver.gatewayFetch?.({
      ...run,
      observe(event) {
        run.observe(event);
        note(describeDecision(event));
      },
    });
  return new Proxy(listening(driver, '', note), {
    get: (target, key): unknown =>
      key === 'worker' ? worker : key === 'gatewayFetch' ? gatewayFetch : Reflect.get(target, key),
  });
}
