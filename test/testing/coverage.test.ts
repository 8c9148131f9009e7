import { describe, it } from 'node:test';
import { expect } from 'chai';
import { EVERY_RULE, runScenarios } from './run.js';

const says = (yaml) => `the policy says:\n"""\n${yaml}\n"""`;
const GATED = ['the setting "region" is "eu"', 'the setting "live" is on'];
const STARTED = [...GATED, 'the "nightly" preflight runs to start the plan "first-plan"'];
const NAMED = 'the task names the model "wren"';
// A scenario must check something. This check touches no rule.
const CHECK = 'there is no plan "unused"';
const PLAN_TIER = ['routing.tiers.plan', 'routing.tiers.plan.requires.tool_calling'];

const CASES = {
  'only the broken one of the rules that share a code': [
    [...GATED, 'the request sets "images" to 11', 'the "nightly" preflight runs'],
    ['gates.nightly.rules[1]'],
  ],
  "the policy's own rule at its place, when the scenario has removed one before it and added another": [
    [
      says('guards: { custom: { resellers: null } }'),
      says('guards: { custom: [{ name: all, when: "true" }] }'),
      says('models: { atlas-beta: { price: { input: 1, output: 1 } } }'),
      'a session on "wren"',
      'the user picks "atlas-beta"',
    ],
    ['guards.custom[1]'],
  ],
  'no rule that the scenario has written again, even in the same words': [
    [
      says(`guards: { custom: [{ name: resellers, when: 'pick.provider == "bazaar"' }] }`),
      'a session on "wren"',
      'the user picks "atlas --provider bazaar"',
    ],
    [],
  ],
  'no rule of a gate that passes': [STARTED, []],
  'a tier, and only the requirement that ruled a model out': [['a "plan" task is routed'], PLAN_TIER],
  "a tier that routes a worker's task": [
    ['the task "draft" is queued for the "plan" tier', 'a worker runs what is due'],
    PLAN_TIER,
  ],
  'a tier in a dry run of tasks': [
    ['these tasks get a dry run:\n| id | tier |\n| draft | plan |'],
    PLAN_TIER,
  ],
  'no tier when the task names its model': [[NAMED, 'a "plan" task is routed'], []],
  'no tier whose model the scenario replaced': [
    [says('routing: { tiers: { default: wren } }'), 'a task with no tier is routed'],
    [],
  ],
  'each guard that warns of a pick': [
    ['a session on "wren"', 'the user picks "sage --provider bazaar"'],
    ['guards.cost', 'guards.custom[0]'],
  ],
  'each guard that stops a call': [
    ['the agent calls the model "sage-shared"'],
    ['guards.cost', 'guards.data_policy'],
  ],
  'a guard that drops a pending switch': [
    [
      'a session on "wren"',
      'a turn is running',
      'the user picks "atlas"',
      says('models: { atlas: { price: { input: 60 } } }'),
      'the next turn starts',
    ],
    ['guards.cost'],
  ],
  'no limit that only lets a call through': [[NAMED, 'the agent makes a call'], []],
  'no limit that the scenario replaced, even by the same number': [
    [NAMED, says('guardrails: { max_cost: 5 }'), 'the agent makes a call that could cost $6.00'],
    [],
  ],
  'a limit beside one that the scenario replaced': [
    [NAMED, says('guardrails: { max_steps: 9 }'), 'the agent makes a call that could cost $6.00'],
    ['guardrails.max_cost'],
  ],
  "a limit that a gate's plan inherits, but not a cap that the gate grants": [
    [NAMED, ...STARTED, 'the agent makes an "image" call', 'the agent makes a call that could cost $6.00'],
    ['guardrails.max_cost'],
  ],
  'one confirmation of several': [
    ['the agent uses the tool "pay"'],
    ['guardrails.required_confirmations[0]'],
  ],
  "no confirmation that is the plan's own": [
    ['a plan with these guardrails:\n| required_confirmations | pay |', 'the agent uses the tool "pay"'],
    [],
  ],
  'the budget that refused': [
    [
      NAMED,
      `the agent's calls are charged to the budget "small"`,
      'the agent makes a call that could cost $2.00',
    ],
    ['budgets.small'],
  ],
};

describe('coverage counts', () => {
  for (const [name, [steps, expected]] of Object.entries(CASES)) {
    it(name, async () => {
      const result = await runScenarios(EVERY_RULE, ['Example: One', ...steps, CHECK].join('\n* '));
      expect(result).to.include({ failed: 0, passed: 1 });
      expect(result.coverage.filter(({ covered }) => covered).map(({ path }) => path)).to.deep.equal(
        expected,
      );
    });
  }
});

it('gives each rule its own line, whatever the order of the sections', async () => {
  const policy =
    'guardrails: { max_steps: 1 }\nrouting:\n  tiers: { plan: sage }\nguards: { cost: { input_above: 1 } }';
  const { coverage } = await runScenarios(policy, `Example: One\n* ${CHECK}`);
  expect(coverage.map(({ path, line, column }) => `${line}:${column} ${path}`)).to.deep.equal([
    '1:15 guardrails.max_steps',
    '3:12 routing.tiers.plan',
    '4:11 guards.cost',
  ]);
});
