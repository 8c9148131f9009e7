import { dollars, money } from '../../core/money.js';
import type { PlanView } from '../../engine/plans.js';
import { parseData } from '../../policy/data-file.js';
import { expectAllowed, expectRefused, expectSame, expectThat, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import { given, type Step, type Table, then, when } from '../step.js';
import { expectGuardrails, expectRows, guardrailsIn } from '../tables.js';

export async function planView({ driver }: Scenario, id: string): Promise<PlanView> {
  return succeeded(await driver.plans.show(id));
}

const metadataIn = ({ limits }: Scenario, text: string): unknown =>
  succeeded(parseData(text, 'the text of this step', limits));

export const planSteps: Step[] = [
  given(
    'a plan {string} with these guardrails:',
    'a plan "monday" with these guardrails:\n| max_steps | 10 |\n| max_cost | $2.50 |',
    async ({ driver }, id: string, table: Table) =>
      succeeded(await driver.plans.load(id, { guardrails: guardrailsIn(table) })),
  ),
  given(
    'the plan {string} was loaded with:',
    'the plan "monday" was loaded with:\n"""\ncounters: { steps: 4 }\n"""',
    async (scenario, id: string, text: string) =>
      succeeded(await scenario.driver.plans.load(id, metadataIn(scenario, text))),
  ),
  when(
    'the plan {string} is loaded with:',
    'the plan "monday" is loaded with:\n"""\nguardrails: { max_steps: 10 }\n"""',
    async (scenario, id: string, text: string) =>
      scenario.attempt(await scenario.driver.plans.load(id, metadataIn(scenario, text))),
  ),

  then('the load is accepted', 'the load is accepted', expectAllowed),
  then('the load is refused', 'the load is refused', expectRefused),
  then('there is no plan {string}', 'there is no plan "monday"', async ({ driver }, id: string) =>
    expectThat(!(await driver.plans.show(id)).ok, `The plan "${id}" exists.`),
  ),
  then(
    'the plan {string} has exactly these guardrails:',
    'the plan "monday" has exactly these guardrails:\n| max_steps | 10 |\n| call_caps.image | 3 |',
    async (scenario, id: string, table: Table) =>
      expectGuardrails((await planView(scenario, id)).guardrails, table),
  ),
  then(
    'the plan {string} has no guardrails of its own',
    'the plan "monday" has no guardrails of its own',
    async (scenario, id: string) =>
      expectSame('The set of guardrails', (await planView(scenario, id)).guardrails, null),
  ),
  then(
    'the plan {string} has taken {count} step(s)',
    'the plan "monday" has taken 4 steps',
    async (scenario, id: string, steps: number) =>
      expectSame('The number of steps', (await planView(scenario, id)).steps, steps),
  ),
  then(
    'the plan {string} has spent {money}',
    'the plan "monday" has spent $0.30',
    async (scenario, id: string, amount: string) =>
      expectSame('The amount spent', (await planView(scenario, id)).spent, dollars(money(amount))),
  ),
  then(
    'the audit trail of {string} reads:',
    'the audit trail of "monday" reads:\n| event_type | result |\n| preflight | allowed |',
    async (scenario, id: string, table: Table) => {
      const { entries } = succeeded(await scenario.driver.plans.export(id)).audit_trail;
      expectRows('The audit trail', entries, table);
      expectSame('The count of entries', (await planView(scenario, id)).audit_entries, entries.length);
    },
  ),
  then(
    'the audit trail of {string} is empty',
    'the audit trail of "monday" is empty',
    async (scenario, id: string) =>
      expectSame('The count of entries', (await planView(scenario, id)).audit_entries, 0),
  ),
];
