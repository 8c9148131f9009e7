import type { Provider } from '../../gateway/provider.js';
import { type Driver, type DriverSetup, engineDriver } from '../../testing/driver.js';
import { valueAt } from '../../testing/value-at.js';
import { coverageObserver } from './events.js';
import type { CoverageRecorder } from './recorder.js';

function coveredTasks(tasks: Driver['tasks'], recorder: CoverageRecorder): Driver['tasks'] {
  return {
    ...tasks,
    async dryRun(given, worker) {
      const outcome = await tasks.dryRun(given, worker);
      const inputs: unknown[] = Array.isArray(given) ? given : [];
      for (const { id, source } of outcome.ok ? outcome.value.tasks : []) {
        const input = inputs.find((task) => valueAt(task, ['id']) === id);
        const tier = valueAt(input, ['tier']);
        if (input) recorder.routed({ ...worker, tier: typeof tier === 'string' ? tier : undefined, source });
      }
      return outcome;
    },
  };
}

function coveredMedia(
  processMedia: Driver['processMedia'],
  recorder: CoverageRecorder,
): Driver['processMedia'] {
  return async (run) => {
    const send: Provider['send'] = (request) => {
      recorder.note([
        'media',
        request.path === '/audio/transcriptions' ? 'transcribe_model' : 'describe_tier',
      ]);
      return run.provider.send(request);
    };
    const outcome = await processMedia({ ...run, provider: { send } });
    if (!outcome.ok) return outcome;
    const { processed, tasks } = outcome.value;
    if (processed.some(({ reason_code }) => reason_code === 'no_decodable_audio'))
      recorder.note(['media', 'preserve_all']);
    if (processed.some(({ speech_unheard }) => speech_unheard !== undefined))
      recorder.note(['media', 'transcribe_video']);
    // A segment's tasks are queued all or none.
    if (tasks.length > 0)
      for (const index of recorder.policy.media.follow_up.keys())
        recorder.note(['media', 'follow_up', index]);
    return outcome;
  };
}

/** A driver that reports every decision to `recorder`, including those that leave no audit entry. */
export function coveredDriver(setup: DriverSetup, recorder: CoverageRecorder): Driver {
  const driver = engineDriver({
    ...setup,
    policy: () => recorder.watching(setup.policy()),
    observe: coverageObserver(recorder),
  });
  // Spreading the driver would read its `policy` before the scenario exists.
  const { route, tasks } = driver;
  return Object.assign(driver, {
    async route(request) {
      const decision = await route(request);
      recorder.routed({ ...request, source: decision.source });
      return decision;
    },
    tasks: coveredTasks(tasks, recorder),
    processMedia: coveredMedia(driver.processMedia.bind(driver), recorder),
  } satisfies Partial<Driver>);
}
