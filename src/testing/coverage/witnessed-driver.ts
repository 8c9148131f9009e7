import type { PreflightInputs, PreflightResult } from '../../core/gates/preflight.js';
import { parsePick } from '../../core/sessions/pick.js';
import type { Provider } from '../../gateway/provider.js';
import { openMemoryStore } from '../../stores/memory.js';
import { type Driver, type DriverSetup, engineDriver } from '../driver.js';
import { valueAt } from '../value-at.js';
import { auditedStore } from './audited.js';
import { failingRules } from './failing-rules.js';
import type { Witness } from './witness.js';

function witnessedSessions(sessions: Driver['sessions'], witness: Witness): Driver['sessions'] {
  return {
    ...sessions,
    async pick(input) {
      const outcome = await sessions.pick(input);
      const pick = parsePick(input.value);
      if (outcome.ok && pick.ok) witness.guarded(pick.value.model, pick.value.display_provider);
      return outcome;
    },
    async startTurn(input) {
      const before = await sessions.get({ session_id: input.session_id });
      const outcome = await sessions.startTurn(input);
      const pending = before.ok && before.value.pending_model_switch;
      if (pending && outcome.ok && outcome.value.notices.some(({ code }) => code === 'consent_required'))
        witness.guarded(pending.model, pending.display_provider);
      return outcome;
    },
  };
}

function witnessedTasks(tasks: Driver['tasks'], witness: Witness): Driver['tasks'] {
  return {
    ...tasks,
    async dryRun(given, worker) {
      const outcome = await tasks.dryRun(given, worker);
      const inputs: unknown[] = Array.isArray(given) ? given : [];
      for (const { id, source, model } of outcome.ok ? outcome.value.tasks : []) {
        const input = inputs.find((task) => valueAt(task, ['id']) === id);
        const tier = valueAt(input, ['tier']);
        if (input)
          witness.routed({ ...worker, tier: typeof tier === 'string' ? tier : undefined, source, model });
      }
      return outcome;
    },
  };
}

function witnessedMedia(processMedia: Driver['processMedia'], witness: Witness): Driver['processMedia'] {
  return async (run) => {
    const send: Provider['send'] = (request) => {
      witness.note([
        'media',
        request.path === '/audio/transcriptions' ? 'transcribe_model' : 'describe_tier',
      ]);
      return run.provider.send(request);
    };
    const outcome = await processMedia({ ...run, provider: { send } });
    if (!outcome.ok) return outcome;
    const { processed, tasks } = outcome.value;
    if (processed.some(({ reason_code }) => reason_code === 'no_decodable_audio'))
      witness.note(['media', 'preserve_all']);
    // A segment's tasks are queued all or none.
    if (tasks.length > 0)
      for (const index of witness.policy.media.follow_up.keys()) witness.note(['media', 'follow_up', index]);
    return outcome;
  };
}

/** The engine, with `witness` told of every decision, also of those that leave no audit entry. */
export function witnessedDriver(setup: DriverSetup, witness: Witness): Driver {
  const driver = engineDriver(setup, auditedStore(openMemoryStore(), witness));

  function gated(
    name: string,
    inputs: PreflightInputs | undefined,
    result: PreflightResult,
  ): PreflightResult {
    const gate = witness.policy.gates.get(name);
    if (!gate || result.ok) return result;
    for (const index of failingRules(gate, inputs ?? {}, setup.limits))
      witness.note(['gates', name, 'rules', index]);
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
      witness.routed({ ...request, source: decision.source, model: decision.chosen_model });
      return decision;
    },
    sessions: witnessedSessions(sessions, witness),
    tasks: witnessedTasks(tasks, witness),
    processMedia: witnessedMedia(driver.processMedia.bind(driver), witness),
  } satisfies Partial<Driver>);
}
