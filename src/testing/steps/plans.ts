import type { PlanView } from '../../engine/plans/plans.js';
import { parseData } from '../../policy/data-file.js';
import { agentOf, moveToNewPlan } from '../agent.js';
import { expectAllowed, expectRefused, expectSame, expectThat, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import { given, type PublishedStep, type Table, then, when } from '../step.js';
import { expectGuardrails, guardrailsIn } from '../tables.js';

/** The plan with this id, or else the one that the agent works on. */
export async function planView(scenario: Scenario, id = agentOf(scenario).reference.plan): Promise<PlanView> {
  return succeeded(await scenario.driver.plans.show(id));
}

async function havePlan(scenario: Scenario, guardrails: object, id = moveToNewPlan(scenario)): Promise<void> {
  succeeded(await scenario.driver.plans.load(id, { guardrails }));
}

async function load(scenario: Scenario, id: string, text: string): Promise<void> {
  const metadata = succeeded(parseData(text, 'the text of this step', scenario.limits));
  scenario.attempt(await scenario.driver.plans.load(id, metadata));
}

function workOn(scenario: Scenario, plan: string, parent?: string): void {
  agentOf(scenario).reference = { plan, parent };
}

async function expectAmount(
  scenario: Scenario,
  field: 'spent' | 'held',
  amount: string,
  id?: string,
): Promise<void> {
  expectSame(`The amount ${field}`, (await planView(scenario, id))[field], amount);
}

async function expectSteps(scenario: Scenario, steps: number, id?: string): Promise<void> {
  expectSame('The number of steps', (await planView(scenario, id)).steps, steps);
}

export const planSteps: PublishedStep[] = [
  given('a new plan', moveToNewPlan),
  given('a plan that may spend $10.00', (scenario, max_cost: string) => havePlan(scenario, { max_cost })),
  given(
    'a plan that may take {count} step(s)',
    'a plan that may take 3 steps',
    (scenario, max_steps: number) => havePlan(scenario, { max_steps }),
  ),
  given('a plan with these guardrails:\n| max_repeats | 2 |', (scenario, table: Table) =>
    havePlan(scenario, guardrailsIn(table)),
  ),
  given(
    'a plan "monday" with these guardrails:\n| max_steps | 10 |\n| max_cost | $2.50 |',
    (scenario, id: string, table: Table) => havePlan(scenario, guardrailsIn(table), id),
  ),
  given('the agent works on the plan "monday"', workOn),
  given('the agent works on the plan "hotel", a child of "trip"', workOn),
  given(
    'the plan "monday" was loaded with:\n"""\ncounters: { steps: 4 }\n"""',
    async (scenario, id: string, text: string) => {
      await load(scenario, id, text);
      expectAllowed(scenario);
    },
  ),

  when('the plan "monday" is loaded with:\n"""\nguardrails: { max_steps: 10 }\n"""', load),
  when('the plan is loaded with:\n"""\ncounters: { spent: 0 }\n"""', (scenario, text: string) =>
    load(scenario, agentOf(scenario).reference.plan, text),
  ),
  when('an operator stops the plan "monday"', async ({ driver }, id: string) =>
    succeeded(await driver.plans.stop(id)),
  ),

  then('the load is accepted', expectAllowed),
  then('the load is refused', expectRefused),
  then('there is no plan "monday"', async ({ driver }, id: string) =>
    expectThat(!(await driver.plans.show(id)).ok, `The plan "${id}" exists.`),
  ),
  then(
    'the plan "monday" has exactly these guardrails:\n| max_steps | 10 |\n| call_caps.image | 3 |',
    async (scenario, id: string, table: Table) =>
      expectGuardrails((await planView(scenario, id)).guardrails, guardrailsIn(table)),
  ),
  then('the plan "monday" has no guardrails of its own', async (scenario, id: string) =>
    expectGuardrails((await planView(scenario, id)).guardrails, null),
  ),
  then('the plan has taken {count} step(s)', 'the plan has taken 4 steps', expectSteps),
  then(
    'the plan {string} has taken {count} step(s)',
    'the plan "monday" has taken 4 steps',
    (scenario, id: string, steps: number) => expectSteps(scenario, steps, id),
  ),
  then('the plan has spent $0.30', (scenario, amount: string) => expectAmount(scenario, 'spent', amount)),
  then('the plan "monday" has spent $0.30', (scenario, id: string, amount: string) =>
    expectAmount(scenario, 'spent', amount, id),
  ),
  then('the plan holds $0.90', (scenario, amount: string) => expectAmount(scenario, 'held', amount)),
];
