import type { LoadedPlan } from '../../engine/plans/metadata.js';
import { collect } from '../../engine/collect.js';
import type { PlanView } from '../../engine/plans/plans.js';
import { parseData } from '../../policy/data-file.js';
import { actionKind, hasDone, isAllowed, isRefused, record, resultOf } from '../actions.js';
import { agentOf, moveToNewPlan } from '../agent.js';
import { expectSame, expectThat, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectGuardrails, expectRows, guardrailsIn } from '../tables.js';

export const LOAD = actionKind<LoadedPlan>('load', 'When the plan is loaded with:');

/** The plan with this id, or else the one that the agent works on. */
export async function planView(scenario: Scenario, id = agentOf(scenario).reference.plan): Promise<PlanView> {
  return succeeded(await scenario.driver.plans.show(id));
}

async function havePlan(scenario: Scenario, guardrails: object, id = moveToNewPlan(scenario)): Promise<void> {
  succeeded(await scenario.driver.plans.load(id, { guardrails }));
}

async function load(scenario: Scenario, id: string, text: string): Promise<void> {
  const metadata = succeeded(parseData(text, 'the text of this step', scenario.limits));
  record(scenario, LOAD, await scenario.driver.plans.load(id, metadata));
}

function workOn(scenario: Scenario, plan: string, parent?: string): void {
  agentOf(scenario).reference = { plan, parent };
}

const COUNTERS = {
  steps: 'number of steps',
  tool_calls: 'number of tool calls',
  spent: 'amount spent',
  held: 'amount held',
};

/** The step's last value is what the counter should be. One before it names a plan other than the agent's. */
const hasCounted =
  (counter: keyof typeof COUNTERS) =>
  async (scenario: Scenario, ...values: (string | number)[]): Promise<void> => {
    const plan = await planView(scenario, values.length === 2 ? String(values[0]) : undefined);
    expectSame(`The ${COUNTERS[counter]}`, plan[counter], values.at(-1));
  };

export const planSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given('a new plan', step(moveToNewPlan));
  Given(
    'a plan that may spend {holdpoint-money}',
    step('$10.00', (scenario, max_cost: string) => havePlan(scenario, { max_cost })),
  );
  Given(
    'a plan that may take {holdpoint-count} step(s)',
    step('3', (scenario, max_steps: number) => havePlan(scenario, { max_steps })),
  );
  Given(
    'a plan with these guardrails:',
    step('| max_repeats | 2 |', (scenario, table: Table) => havePlan(scenario, guardrailsIn(table))),
  );
  Given(
    'a plan {holdpoint-string} with these guardrails:',
    step('monday', '| max_steps | 10 |\n| max_cost | $2.50 |', (scenario, id: string, table: Table) =>
      havePlan(scenario, guardrailsIn(table), id),
    ),
  );
  Given('the agent works on the plan {holdpoint-string}', step('monday', workOn));
  Given(
    'the agent works on the plan {holdpoint-string}, a child of {holdpoint-string}',
    step('hotel', 'trip', workOn),
  );
  Given(
    'the plan {holdpoint-string} was loaded with:',
    step('monday', 'counters: { steps: 4 }', hasDone(LOAD, load)),
  );

  When('the plan {holdpoint-string} is loaded with:', step('monday', 'guardrails: { max_steps: 10 }', load));
  When(
    'the plan is loaded with:',
    step('counters: { spent: 0 }', (scenario, text: string) =>
      load(scenario, agentOf(scenario).reference.plan, text),
    ),
  );
  When(
    'the plan {holdpoint-string} is exported, and loaded as {holdpoint-string}',
    step('monday', 'copy', async (scenario, id: string, copy: string) => {
      const { plans } = scenario.driver;
      record(scenario, LOAD, await plans.load(copy, succeeded(await plans.export(id))));
    }),
  );
  When(
    'an operator stops the plan {holdpoint-string}',
    step('monday', async ({ driver }, id: string) => succeeded(await driver.plans.stop(id))),
  );

  When(
    'an operator sets these guardrails of the plan {holdpoint-string}:',
    step('monday', '| max_cost | $5.00 |', async ({ driver }, id: string, table: Table) =>
      succeeded(await driver.plans.set(id, guardrailsIn(table))),
    ),
  );

  Then(
    'the load drops {holdpoint-string}',
    step('max_steps, required_confirmations.deploy', (scenario, names: string) =>
      expectSame('What the load drops', resultOf(scenario, LOAD).dropped?.join(', ') ?? '', names),
    ),
  );
  Then('the load is accepted', step(isAllowed(LOAD)));
  Then('the load is refused', step(isRefused(LOAD)));
  Then('the load is refused with {holdpoint-string}', step('too_large', isRefused(LOAD)));
  Then(
    'there is no plan {holdpoint-string}',
    step('monday', async ({ driver }, id: string) =>
      expectThat(!(await driver.plans.show(id)).ok, `The plan "${id}" exists.`),
    ),
  );
  Then(
    'the plan {holdpoint-string} has exactly these guardrails:',
    step(
      'monday',
      '| max_steps | 10 |\n| call_caps.image | 3 |',
      async (scenario, id: string, table: Table) =>
        expectGuardrails((await planView(scenario, id)).guardrails, guardrailsIn(table)),
    ),
  );
  Then(
    'the plan {holdpoint-string} has no guardrails of its own',
    step('monday', async (scenario, id: string) =>
      expectGuardrails(succeeded(await scenario.driver.plans.export(id)).guardrails, null),
    ),
  );
  Then('the plan has taken {holdpoint-count} step(s)', step('4', hasCounted('steps')));
  Then(
    'the plan {holdpoint-string} has taken {holdpoint-count} step(s)',
    step('monday', '4', hasCounted('steps')),
  );
  Then('the plan has used {holdpoint-count} tool call(s)', step('2', hasCounted('tool_calls')));
  Then('the plan has spent {holdpoint-money}', step('$0.30', hasCounted('spent')));
  Then(
    'the plan {holdpoint-string} has spent {holdpoint-money}',
    step('monday', '$0.30', hasCounted('spent')),
  );
  Then('the plan holds {holdpoint-money}', step('$0.90', hasCounted('held')));
  Then(
    'the plans are:',
    step('| id | steps |\n| monday | 4 |', async ({ driver }, table: Table) =>
      expectRows('The list of plans', await collect(driver.plans.list()), table),
    ),
  );
};
