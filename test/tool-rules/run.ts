import { planOfRun } from '../../src/core/plans/runs.js';
import { succeeded } from '../../src/testing/expect.js';
import { startEngine } from '../support/engine.js';

/** "allowed", the rules that denied, or the code of any other refusal. */
function verdictOf({ ok, error }) {
  if (ok) return 'allowed';
  return error.code === 'tool_denied'
    ? error.details.rules.join().replaceAll('tools.rules.', '')
    : error.code;
}

/** An agent's run, whose tool calls the gateway sees in a model's reply, and a hook where they run. */
export function startRun(policy) {
  const engine = startEngine(policy);
  const { holdpoint, admit, latestRequest } = engine;
  const run = { id: 'r-1' };
  const { plan } = planOfRun(engine.context().caller, run);
  const check = (calls, more?) => holdpoint.checkTools({ run, calls, ...more });
  return {
    ...engine,
    check,
    hook: async (calls, more?) => verdictOf(await check(calls, more)),
    reply: async (tools) =>
      verdictOf(await engine.reply(await admit({ plan, model: 'scripted', worst_case: 0 }), tools)),
    counted: async () => succeeded(await holdpoint.plans.show(plan)).tool_calls,
    answer: async (verb) => succeeded(await holdpoint.approvals[verb]((await latestRequest()).id)),
  };
}
