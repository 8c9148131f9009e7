// A misspelt name is often refused or ignored, which is just what its scenario expects. So a name that the policy
// does not know is noted, and fails the scenario at its end unless a step has said that it is unknown.
import type { Policy } from '../core/policy.js';
import { DEFAULT_TIER } from '../core/routing/tier.js';
import { nearest, suggestion } from '../core/suggest.js';
import { expectThat } from './expect.js';
import { type Scenario, scenarioState, type StepRefusal } from './scenario.js';
import type { PublishedStep } from './step.js';

interface NameKind {
  /** Matches a phrase in which `_` stands for a name of this kind. */
  readonly wording: RegExp;
  readonly namesIn: (policy: Policy) => string[];
  /** Whether a name that is not among those is in order all the same. */
  readonly accepts?: (name: string, policy: Policy, names: string[]) => boolean;
}

/** Real settings hold much that no gate reads, so only a near miss is taken for a mistake. */
const gateInput = (section: 'settings' | 'request', wording: RegExp): NameKind => ({
  wording,
  namesIn: ({ gates }) => [...gates.values()].flatMap((gate) => [...gate[section].keys()]),
  accepts: (name, _policy, names) =>
    names.includes(name.toLowerCase()) || nearest(name, names, name.length < 6 ? 1 : 2) === undefined,
});

const KINDS: Readonly<Record<string, NameKind>> = {
  tier: {
    wording: /_ (tier|task)\b|\btier _/,
    namesIn: ({ routing }) => [DEFAULT_TIER, ...routing.tiers.keys(), ...routing.dropped.keys()],
  },
  model: {
    wording: /\bmodel _|not go to _/,
    namesIn: ({ models, routing }) => [
      ...new Set([
        ...models.declared,
        ...[...routing.tiers.values()].flatMap(({ model, fallbacks }) => [model, ...fallbacks]),
        ...(routing.default_model === null ? [] : [routing.default_model]),
      ]),
    ],
    accepts: (name, { models }, names) => names.length === 0 || models.find(name) !== undefined,
  },
  budget: { wording: /\bbudget _/, namesIn: ({ budgets }) => [...budgets.keys()] },
  label: { wording: /\blabel _/, namesIn: ({ labels }) => [...labels] },
  setting: gateInput('settings', /\bsetting _/),
  'request field': gateInput('request', /\brequest (sets|leaves out) _/),
};

interface Names {
  readonly used: { name: string; kind: string }[];
  /** Each policy that the scenario has had. A name is known if any of them knows it. */
  readonly policies: Set<Policy>;
  /** The engine's own refusals of an unknown name. */
  readonly refusals: Set<StepRefusal>;
  /** What the checks expect, in their own words. */
  readonly expected: string[];
  readonly saidUnknown: Set<string>;
}

const namesOf = scenarioState<Names>(() => ({
  used: [],
  policies: new Set(),
  refusals: new Set(),
  expected: [],
  saidUnknown: new Set(),
}));

function knows(policy: Policy, { namesIn, accepts }: NameKind, name: string): boolean {
  const names = namesIn(policy);
  return names.includes(name) || accepts?.(name, policy, names) === true;
}

/** Notes each parameter that the step's phrase calls a tier, a model, a budget and so on. */
export function noteNames(scenario: Scenario, step: PublishedStep, values: readonly unknown[]): void {
  const { used, policies, expected } = namesOf(scenario);
  policies.add(scenario.policy.policy);
  const words = step.expression.split(/\{[\w-]+\}/);
  const isCheck = step.keyword === 'Then';
  if (isCheck) expected.push(words.join(''));
  for (const [index, name] of values.entries()) {
    const wording = `${words[index]}_${words[index + 1] ?? ''}`;
    const kind = Object.keys(KINDS).find((each) => KINDS[each]?.wording.test(wording));
    if (kind !== undefined && typeof name === 'string') used.push({ name, kind });
    else if (isCheck) expected.push(typeof name === 'string' ? name : JSON.stringify(name));
  }
}

export function noteRefusal(scenario: Scenario, refusal: StepRefusal): void {
  if (refusal.code.startsWith('unknown_')) namesOf(scenario).refusals.add(refusal);
}

/** A check of a refusal's own words shows that the scenario is about that refusal. */
export function noteExpected(scenario: Scenario, refusal: StepRefusal): void {
  namesOf(scenario).refusals.delete(refusal);
}

export function sayUnknown(scenario: Scenario, name: string): void {
  const kind = Object.keys(KINDS).find((each) => KINDS[each]?.namesIn(scenario.policy.policy).includes(name));
  expectThat(kind === undefined, `The policy does know the ${kind} "${name}".`);
  namesOf(scenario).saidUnknown.add(name);
}

const SAYS_UNKNOWN = /unknown|not exist|did you mean|not declare|not listed|no such/i;

export function expectKnownNames(scenario: Scenario, title: string): void {
  const { used, policies, refusals, expected, saidUnknown } = namesOf(scenario);
  if ([title, ...expected].some((words) => SAYS_UNKNOWN.test(words))) return;
  const { policy } = scenario.policy;
  const remedy = (name: string): string =>
    `So this scenario proves nothing. Correct the name or, if it is meant to be unknown, add: Given the policy does not know "${name}"`;
  // A check that expects the name itself, as in `it goes to "x"`, shows that it is meant.
  const meant = [...saidUnknown, ...expected];
  for (const { name, kind } of used) {
    const nameKind = KINDS[kind];
    if (!nameKind || meant.includes(name)) continue;
    expectThat(
      [policy, ...policies].some((each) => knows(each, nameKind, name)),
      `The policy has no ${kind} "${name}".${suggestion(name, nameKind.namesIn(policy))} ${remedy(name)}`,
    );
  }
  for (const { message } of refusals) {
    const [, name = ''] = /"([^"]*)"/.exec(message) ?? [];
    // A title that speaks of a refusal shows it too, unless the name looks like a slip.
    const isAbout = /refused/.test(title) && nearest(name, policy.models.declared) === undefined;
    expectThat(isAbout || meant.includes(name), `${message} ${remedy(name)}`);
  }
}
