// Does admission slow down as a plan's audit trail grows?
import { openHoldpoint } from '../../dist/index.js';
import { compare, secondsFor } from '../parts/compare.js';
import { storesWith, succeeded } from '../parts/setup.js';
import { counted, sized } from '../parts/size.js';

const LONG = sized(100_000, 20);
const CALLS_A_ROUND = 10;
const ENTRY = { timestamp: '2026-03-01T09:00:00Z', event_type: 'step', result: 'allowed' };
const policy = {
  document: { models: { m: { price: { input: 1, output: 1 } } }, guardrails: { max_cost: 1000 } },
};

export async function measure({ postgres }) {
  for (const [name, newStore] of Object.entries(storesWith(postgres))) {
    const engine = openHoldpoint({ policy, store: await newStore() });
    let plans = 0;
    async function planWith(count) {
      const plan = `plan-${++plans}`;
      succeeded(await engine.plans.load(plan, { audit_trail: { entries: Array(count).fill(ENTRY) } }));
      return plan;
    }
    async function timeOfAdmission(plan) {
      const seconds = await secondsFor(async () => {
        for (let call = 0; call < CALLS_A_ROUND; call++)
          succeeded(await engine.calls.admit({ plan, model: 'm', input_tokens: 100, max_output_tokens: 10 }));
      });
      return (1000 * seconds) / CALLS_A_ROUND;
    }
    const long = await planWith(LONG);
    const contenders = {
      // A new plan each round, so that it stays short.
      '10 audit entries': async () => timeOfAdmission(await planWith(10)),
      [`${counted(LONG)} audit entries`]: () => timeOfAdmission(long),
    };
    await compare(`One admission on ${name}`, 'ms', contenders, 50);
    await engine.close();
  }
}
