// A misspelt name is often refused or ignored, which is just what its scenario expects. So a name that the policy
// does not know is noted, and fails the scenario at its end unless a step has said that it is unknown.
import { CALL_KINDS } from '../core/plans/guardrails.js';
import { LABELS_RULE } from '../core/labels.js';
import type { Policy } from '../core/policy.js';
import { DEFAULT_TIER } from '../core/routing/tier.js';
import { nearest, nearMiss, suggestion } from '../core/suggest.js';
import { expectThat } from './expect.js';
import { type Scenario, scenarioState, type StepRefusal } from './scenario.js';
import type { PublishedStep } from './step.js';

interface NameKind {
  /** What a message calls it. Default: its key. */
  readonly noun?: string;
  /** Matches a phrase in which `_` stands for a name of this kind. */
  readonly wording?: RegExp;
  readonly namesIn: (policy: Policy) => string[];
  /** Whether a name that is not among those is in order all the same. */
  readonly accepts?: (name: string, policy: Policy, names: string[]) => boolean;
}

const isNearMiss = (name: string, names: string[]): boolean => nearMiss(name, names) !== undefined;

function modelsIn({ models, routing }: Policy): string[] {
  const routed = [...routing.tiers.values()].flatMap(({ model, fallbacks }) => [model, ...fallbacks]);
  const usual = routing.default_model === null ? [] : [routing.default_model];
  return [...new Set([...models.declared, ...routed, ...usual])];
}

/** Real settings hold much that no gate reads, so only a near miss is taken for a mistake. */
const gateInput = (section: 'settings' | 'request', wording: RegExp): NameKind => ({
  wording,
  namesIn: ({ gates }) => [...gates.values()].flatMap((gate) => [...gate[section].keys()]),
  accepts: (name, _policy, names) => names.includes(name.toLowerCase()) || !isNearMiss(name, names),
});

const KINDS: Readonly<Record<string, NameKind>> = {
  tier: {
    wording: /_ (tier|task)\b|\btier _/,
    namesIn: ({ routing }) => [DEFAULT_TIER, ...routing.tiers.keys(), ...routing.dropped.keys()],
  },
  model: {
    wording: /\bmodel _|not go to _/,
    namesIn: modelsIn,
    accepts: (name, { models }, names) => names.length === 0 || models.find(name) !== undefined,
  },
  // A worker or a caller may have a model of its own, so only a near miss is taken for a mistake.
  'own model': {
    noun: 'model',
    wording: /\b(model is|pinned to|call to|agent asks) _/,
    namesIn: modelsIn,
    accepts: (name, { models }, names) => models.find(name) !== undefined || !isNearMiss(name, names),
  },
  'kind of call': { wording: /(makes a\(n\)|^) _ call/, namesIn: () => [...CALL_KINDS] },
  budget: { wording: /\bbudget _/, namesIn: ({ budgets }) => [...budgets.keys()] },
  label: { wording: /\blabel _/, namesIn: ({ labels }) => [...labels] },
  // A call is checked when it is made, with its arguments, so no phrase needs to match.
  tool: { namesIn: ({ declared_tools }) => (declared_tools ?? []).map(({ name }) => name) },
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
    const kind = Object.keys(KINDS).find((each) => KINDS[each]?.wording?.test(wording));
    if (kind !== undefined && typeof name === 'string') used.push({ name, kind });
    else if (isCheck) expected.push(typeof name === 'string' ? name : JSON.stringify(name));
  }
}

/** Notes a name that a step's table gives. */
export function noteInput(scenario: Scenario, section: 'settings' | 'request', name: string): void {
  namesOf(scenario).used.push({ name, kind: section === 'settings' ? 'setting' : 'request field' });
}

export function noteRefusal(scenario: Scenario, refusal: StepRefusal): void {
  if (refusal.code.startsWith('unknown_') || refusal.rule === LABELS_RULE)
    namesOf(scenario).refusals.add(refusal);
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

const remedy = (name: string): string =>
  `So this scenario proves nothing. Correct the name or, if it is meant to be unknown, add: Given the policy does not know "${name}"`;

/** Fails at once for a name that the policy does not know, unless an earlier step has said so. */
export function expectMeant(scenario: Scenario, name: string, message: string): void {
  expectThat(namesOf(scenario).saidUnknown.has(name), `${message} ${remedy(name)}`);
}

const SAYS_UNKNOWN = /unknown|not exist|did you mean|not declare|not listed|no such|mis-?spel|mistyp|typo/i;

export function expectKnownNames(scenario: Scenario, title: string): void {
  const { used, policies, refusals, expected, saidUnknown } = namesOf(scenario);
  if (expected.some((words) => SAYS_UNKNOWN.test(words))) return;
  const titleSaysSo = SAYS_UNKNOWN.test(title);
  const { policy } = scenario.policy;
  // A check that expects the name itself, as in `it goes to "x"`, shows that it is meant.
  const meant = [...saidUnknown, ...expected];
  for (const { name, kind } of used) {
    const nameKind = KINDS[kind];
    if (!nameKind || meant.includes(name)) continue;
    if (kind === 'kind of call' && expected.includes('invalid_request')) continue;
    const [noun, names] = [nameKind.noun ?? kind, nameKind.namesIn(policy)];
    // A title may call something else unknown, such as a capability. To excuse a slip, it must speak of the name.
    const speaksOfIt = new RegExp(`${noun.split(' ').at(-1)}|name|spel|typ|mean`, 'i').test(title);
    if (titleSaysSo && (speaksOfIt || !isNearMiss(name, names))) continue;
    expectThat(
      [policy, ...policies].some((each) => knows(each, nameKind, name)),
      `The policy has no ${noun} "${name}".${suggestion(name, names)} ${remedy(name)}`,
    );
  }
  for (const { code, rule, message } of refusals) {
    const [, name = ''] = /"([^"]*)"/.exec(message) ?? [];
    if (rule === LABELS_RULE) {
      const hint = `If that is what this scenario is about, expect "${code}" or the refusal's own words.`;
      expectThat(expected.includes(code) || saidUnknown.has(name), `${message} ${hint}`);
      continue;
    }
    // A title that speaks of a refusal shows it too, unless the name looks like a slip.
    const isAbout =
      titleSaysSo || (/refused/.test(title) && nearest(name, policy.models.declared) === undefined);
    expectThat(isAbout || meant.includes(name), `${message} ${remedy(name)}`);
  }
}
