import type { RouteDecision, RouteInput } from '../../core/routing/route.js';
import { checkPolicy, type PolicyCheck } from '../../policy/check.js';
import { earlier, expectMention, expectSame, expectThat } from '../expect.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { given, type PublishedStep, then, when } from '../step.js';

const state = scenarioState<{ request: RouteInput; decision?: RouteDecision; check?: PolicyCheck }>(() => ({
  request: {},
}));

export function taskOf(scenario: Scenario): RouteInput {
  return state(scenario).request;
}

function describeTask(scenario: Scenario, change: RouteInput): void {
  state(scenario).request = { ...state(scenario).request, ...change };
}

function addNeeds(scenario: Scenario, needs: RouteInput['needs']): void {
  describeTask(scenario, { needs: { ...state(scenario).request.needs, ...needs } });
}

async function routeTask(scenario: Scenario, tier?: string): Promise<void> {
  state(scenario).decision = await scenario.driver.route({ ...state(scenario).request, tier });
}

const decisionOf = (scenario: Scenario): RouteDecision =>
  earlier(state(scenario).decision, 'When a "plan" task is routed');

function expectField(scenario: Scenario, subject: string, field: keyof RouteDecision, value: unknown): void {
  expectSame(subject, decisionOf(scenario)[field], value, decisionOf(scenario).reason);
}

function expectBlocked(scenario: Scenario): void {
  const { source, chosen_model, reason } = decisionOf(scenario);
  expectThat(
    source === 'capability_blocked',
    `It should be blocked, but it goes to "${chosen_model}". ${reason}`,
  );
}

const checkOf = (scenario: Scenario): PolicyCheck =>
  earlier(state(scenario).check, 'When the tiers get a dry run');

function blockers(scenario: Scenario): string {
  const blocking = checkOf(scenario).diagnostics.filter(({ severity }) => severity !== 'warning');
  return blocking.map(({ message }) => message).join('\n');
}

export const routingSteps: PublishedStep[] = [
  given('the worker\'s default model is "atlas"', (scenario, worker_model: string) =>
    describeTask(scenario, { worker_model }),
  ),
  given('the worker is pinned to "atlas"', (scenario, worker_model: string) =>
    describeTask(scenario, { worker_model, pin: true }),
  ),
  given('the task names the model "atlas"', (scenario, model: string) => describeTask(scenario, { model })),
  given('the label "region" is "eu"', (scenario, name: string, value: string) =>
    describeTask(scenario, { labels: { ...taskOf(scenario).labels, [name]: value } }),
  ),
  given('the task uses tools', (scenario) => addNeeds(scenario, { tool_calling: true })),
  given('the task includes an image', (scenario) => addNeeds(scenario, { vision: true })),
  given('the task is 150,000 tokens long', (scenario, tokens: number) =>
    addNeeds(scenario, { length: tokens }),
  ),

  when('a(n) {string} task is routed', 'a "plan" task is routed', routeTask),
  when('a task with no tier is routed', routeTask),

  then('it goes to "sage"', (scenario, model: string) =>
    expectField(scenario, 'The model', 'chosen_model', model),
  ),
  then('it is blocked', expectBlocked),
  then('it is blocked for lack of "vision"', (scenario, requirement: string) => {
    expectBlocked(scenario);
    const { missing, reason } = decisionOf(scenario);
    expectThat(
      missing.some((name) => name === requirement),
      `It is blocked, but not for lack of "${requirement}". ${reason}`,
    );
  }),
  then('the decision\'s source is "worker_default"', (scenario, source: string) =>
    expectField(scenario, 'The source', 'source', source),
  ),
  then('the tier suggested "sage"', (scenario, model: string) =>
    expectField(scenario, 'The suggested model', 'suggested_model', model),
  ),
  then("the tier's choice is applied", (scenario) =>
    expectField(scenario, 'Whether it is applied', 'applied', true),
  ),
  then("the tier's choice is not applied", (scenario) =>
    expectField(scenario, 'Whether it is applied', 'applied', false),
  ),
  then('the shortfall is known', (scenario) => {
    expectThat(decisionOf(scenario).missing.length > 0, 'Nothing falls short.');
    expectField(scenario, 'Whether it is unknown', 'unknown', false);
  }),
  then('the shortfall is unknown', (scenario) =>
    expectField(scenario, 'Whether it is unknown', 'unknown', true),
  ),
  then('the reason mentions "lacks vision"', (scenario, words: string) =>
    expectMention('The reason', decisionOf(scenario).reason, words),
  ),

  when('the tiers get a dry run', (scenario) => {
    state(scenario).check = checkPolicy(scenario.policy.source, scenario.limits);
  }),
  then('the dry run passes', (scenario) =>
    expectThat(blockers(scenario) === '', `It is blocked: ${blockers(scenario)}`),
  ),
  then('the dry run is blocked by "lacks vision"', (scenario, words: string) =>
    expectMention('What blocks it', blockers(scenario) || 'nothing', words),
  ),
  then('the dry run warns of "lacks vision"', (scenario, words: string) =>
    expectMention('The warning', checkOf(scenario).warnings.join('\n') || 'nothing', words),
  ),
  then('the "plan" tier is rated "ok"', (scenario, tier: string, status: string) =>
    expectSame(`The rating of "${tier}"`, checkOf(scenario).tiers[tier]?.capabilities.status, status),
  ),
];
