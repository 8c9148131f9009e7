import type { PreflightInputs, PreflightResult } from '../../core/gates/preflight.js';
import { parsePick } from '../../core/sessions/session.js';
import type { Provider } from '../../gateway/provider.js';
import { type Driver, type DriverSetup, engineDriver } from '../../testing/driver.js';
import { valueAt } from '../../testing/value-at.js';
import { coverageObserver } from './events.js';
import { failingRules } from './failing-rules.js';
import { noteModelRules } from './model-rules.js';
import type { CoverageRecorder } from './recorder.js';

function coveredSessions(sessions: Driver['sessions'], recorder: CoverageRecorder): Driver['sessions'] {
  return {
    ...sessions,
    async pick(input) {
      const outcome = await sessions.pick(input);
      const pick = parsePick(input.value);
      if (!outcome.ok) noteModelRules(recorder, [outcome.error]);
      if (outcome.ok && pick.ok) recorder.guarded(outcome.value.value, pick.value.display_provider);
      return outcome;
    },
    async startTurn(input) {
      const before = await sessions.get({ session_id: input.session_id });
      const outcome = await sessions.startTurn(input);
      const pending = before.ok && before.value.pending_model_switch;
      if (pending && outcome.ok && outcome.value.notices.some(({ code }) => code === 'consent_required'))
        recorder.guarded(pending.model, pending.display_provider);
      return outcome;
    },
  };
}

function coveredTasks(tasks: Driver['tasks'], recorder: CoverageRecorder): Driver['tasks'] {
  return {
    ...tasks,
    async dryRun(given, worker) {
      const outcome = await tasks.dryRun(given, worker);
      const inputs: unknown[] = Array.isArray(given) ? given : [];
      for (const { id, source, model } of outcome.ok ? outcome.value.tasks : []) {
        const input = inputs.find((task) => valueAt(task, ['id']) === id);
        const tier = valueAt(input, ['tier']);
        if (input)
          recorder.routed({ ...worker, tier: typeof tier === 'string' ? tier : undefined, source, model });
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
  const driver = engineDriver({ ...setup, observe: coverageObserver(recorder) });

  function gated(
    name: string,
    inputs: PreflightInputs | undefined,
    result: PreflightResult,
  ): PreflightResult {
    const gate = recorder.policy.gates.get(name);
    if (!gate || result.ok) return result;
    for (const index of failingRules(gate, inputs ?? {}, setup.limits))
      recorder.note(['gates', name, 'rules', index]);
    return result;
  }

  // Spreading the driver would read its `policy` before the scenario exists.
  const { preflight, route, sessions, tasks } = driver;
  const startPlan = driver.startPlan.bind(driver);
  return Object.assign(driver, {
    preflight: async (gate, inputs) => gated(gate, inputs, await preflight(gate, inputs)),
    startPlan: async (gate, plan, inputs) => gated(gate, inputs, await startPlan(gate, plan, inputs)),
    async route(request) {
      const decision = await route(request);
      noteModelRules(recorder, decision.passed_over);
      recorder.routed({ ...request, source: decision.source, model: decision.chosen_model });
      return decision;
    },
    sessions: coveredSessions(sessions, recorder),
    tasks: coveredTasks(tasks, recorder),
    processMedia: coveredMedia(driver.processMedia.bind(driver), recorder),
  } satisfies Partial<Driver>);
}
