// Runs many mutants at once. Starting Cucumber and reading the features cost far more than a scenario does,
// so each run gives every scenario a mutant of its own.
import type { ScenarioResult } from '../../testing/results.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { type DraftScenario, gherkinOf } from '../gherkin.js';
import type { Suite } from '../suite.js';

export interface Contender {
  readonly policy: () => ScenarioPolicy;
  /** Those that might notice it, the likeliest first. */
  readonly scenarios: readonly ScenarioResult[];
  readonly drafts: () => DraftScenario[];
}

const placeOf = ({ uri, line }: ScenarioResult): string => `${uri}:${line}`;

/** Those that none of their scenarios notices. */
export async function unnoticed<C extends Contender>(suite: Suite, contenders: readonly C[]): Promise<C[]> {
  const left = new Map(contenders.map((contender) => [contender, new Set(contender.scenarios)]));
  // Most are noticed by their first scenario, so the share of each starts small.
  for (let share = 1; ; share *= 2) {
    const taken = new Map<ScenarioResult, C>();
    for (const [contender, scenarios] of left) {
      let count = 0;
      for (const scenario of scenarios) {
        if (taken.has(scenario)) continue;
        taken.set(scenario, contender);
        scenarios.delete(scenario);
        if (++count === share) break;
      }
    }
    if (taken.size === 0) return [...left.keys()];

    const byPlace = new Map([...taken].map(([scenario, contender]) => [placeOf(scenario), contender]));
    const { results } = await suite.run({
      scenarios: [...taken.keys()],
      policyOf: (scenario) => byPlace.get(placeOf(scenario))?.policy(),
    });
    for (const result of results) {
      const contender = byPlace.get(placeOf(result));
      if (contender && result.failure) left.delete(contender);
    }
  }
}

// A draft that repeats a call 10,000 times or more would take longer than a step may.
const TOO_LONG = / \d{5,} times$/;

interface Attempt<C> {
  readonly contender: C;
  readonly draft: DraftScenario;
}

/** Those whose draft ends as `wanted`, under the suite's own policy or under their mutant. */
async function ending<C extends Contender>(
  suite: Suite,
  attempts: readonly Attempt<C>[],
  wanted: 'passes as it is' | 'fails when weakened',
): Promise<Attempt<C>[]> {
  if (attempts.length === 0) return [];
  const isWeakened = wanted === 'fails when weakened';
  const { results } = await suite.run({
    feature: ['Feature: Drafts', ...attempts.map(({ draft }, index) => gherkinOf(String(index), draft))].join(
      '\n',
    ),
    policyOf: ({ name }) => (isWeakened ? attempts[Number(name)]?.contender.policy() : undefined),
  });
  return results.flatMap(
    ({ name, failure }) => (Boolean(failure) === isWeakened && attempts[Number(name)]) || [],
  );
}

/** For each that has one, its first draft that passes under the policy and fails under the mutant. */
export async function provenDrafts<C extends Contender>(
  suite: Suite,
  contenders: readonly C[],
): Promise<Map<C, DraftScenario>> {
  const proven = new Map<C, DraftScenario>();
  const queues = contenders.map((contender) => ({
    contender,
    drafts: contender.drafts().filter((steps) => !steps.some((step) => TOO_LONG.test(step))),
  }));
  for (let round = 0; ; round++) {
    const attempts = queues.flatMap(({ contender, drafts: { [round]: draft } }) =>
      draft && !proven.has(contender) ? { contender, draft } : [],
    );
    if (attempts.length === 0) return proven;
    const passing = await ending(suite, attempts, 'passes as it is');
    for (const { contender, draft } of await ending(suite, passing, 'fails when weakened'))
      proven.set(contender, draft);
  }
}
