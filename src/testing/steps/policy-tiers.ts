import { isMapping } from '../../core/json.js';
import { suggestion } from '../../core/suggest.js';
import { parseData } from '../../policy/data-file.js';
import { expectThat, succeeded } from '../expect.js';
import { changePolicy, expectKept, stated } from '../policy-change.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { countIn, headedRows, listIn } from '../tables.js';

function changeTier(scenario: Scenario, name: string, change: Record<string, unknown>): void {
  const { tiers } = scenario.policy.policy.routing;
  // A tier may be written as its model's name alone, which a mapping would replace.
  const model = change.model ?? tiers.get(name)?.model;
  expectThat(
    model,
    `The policy has no tier "${name}".${suggestion(name, tiers.keys())} To add it, say which model it uses.`,
  );
  changePolicy(scenario, { routing: { tiers: { [name]: stated({ ...change, model }) } } });
  expectKept(scenario, scenario.policy.policy.routing.tiers.has(name));
}

const capabilities = (list: string, required: boolean): object =>
  Object.fromEntries(listIn(list).map((name) => [name.toLowerCase().replaceAll(' ', '_'), required]));

function describeTiers(scenario: Scenario, table: Table): void {
  for (const row of headedRows(table, ['tier'], ['model', 'fallbacks', 'requires', 'least window', 'mode'])) {
    const { tier = '', model, fallbacks, requires = '', 'least window': window, mode } = row;
    const needs = stated({ ...capabilities(requires, true), min_context_tokens: window && countIn(window) });
    changeTier(scenario, tier, { model, fallbacks: fallbacks && listIn(fallbacks), requires: needs, mode });
  }
}

function spoilTier(scenario: Scenario, name: string, typed: string): void {
  const setting = succeeded(parseData(typed, 'the setting in this step', scenario.limits));
  expectThat(isMapping(setting), 'Write the setting as its name, a colon and its value, like "mode: loud".');
  const model = scenario.policy.policy.routing.tiers.get(name)?.model ?? 'scripted';
  changePolicy(scenario, { routing: { tiers: { [name]: { model, ...setting } } } });
  expectThat(
    scenario.policy.policy.routing.dropped.has(name),
    `"${typed}" is a sound setting, so the tier "${name}" is not spoilt.`,
  );
}

const requiring = (required: boolean) => (scenario: Scenario, tier: string, list: string) =>
  changeTier(scenario, tier, { requires: capabilities(list, required) });

/** With no tier, it is the mode of routing as a whole. */
const inMode = (mode: string) => (scenario: Scenario, tier?: string) =>
  tier === undefined ? changePolicy(scenario, { routing: { mode } }) : changeTier(scenario, tier, { mode });

const TIERS = `
| tier | model | fallbacks | requires | least window | mode |
| plan | sage | atlas, wren | tool calling, reasoning | 128,000 | active |`;

export const policyTierSteps: StepGroup = ({ Given, step }) => {
  Given('these tiers:', step(TIERS, describeTiers));
  Given(
    'the {holdpoint-string} tier (now )uses {holdpoint-string}',
    step('plan', 'sage', (scenario, tier: string, model: string) => changeTier(scenario, tier, { model })),
  );
  Given(
    'the {holdpoint-string} tier falls back to {holdpoint-string}',
    step('plan', 'atlas, wren', (scenario, tier: string, models: string) =>
      changeTier(scenario, tier, { fallbacks: listIn(models) }),
    ),
  );
  Given(
    'the {holdpoint-string} tier requires {holdpoint-string}',
    step('plan', 'tool calling, vision', requiring(true)),
  );
  Given(
    'the {holdpoint-string} tier does not require {holdpoint-string}',
    step('plan', 'vision', requiring(false)),
  );
  Given(
    'the {holdpoint-string} tier requires a window of {holdpoint-count} tokens',
    step('plan', '128,000', (scenario, tier: string, min_context_tokens: number) =>
      changeTier(scenario, tier, { requires: { min_context_tokens } }),
    ),
  );
  Given('the {holdpoint-string} tier is in shadow mode', step('plan', inMode('shadow')));
  Given('the {holdpoint-string} tier is in active mode', step('plan', inMode('active')));
  Given(
    'the {holdpoint-string} tier is spoilt by the setting {holdpoint-string}',
    step('plan', 'mode: loud', spoilTier),
  );
  Given('routing is in shadow mode', step(inMode('shadow')));
  Given('routing is in active mode', step(inMode('active')));
  Given(
    "the policy's default model is {holdpoint-string}",
    step('atlas', (scenario, default_model: string) =>
      changePolicy(scenario, { routing: { default_model } }),
    ),
  );
};
