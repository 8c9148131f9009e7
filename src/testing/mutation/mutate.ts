import { setImmediate } from 'node:timers/promises';
import { formatPath } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import { inFileOrder, type PlaceFinder } from '../coverage/places.js';
import { rulesOf } from '../coverage/rules.js';
import type { ScenarioPolicy } from '../scenario-policy.js';
import { editedPolicy } from './edit.js';
import type { Mutant } from './mutant.js';
import { mutantsOf } from './mutants.js';
import { passes, type Script, scriptOf, stepsOfDraft, type Support, type WrittenStep } from './script.js';
import { gherkinOf, type Survivor } from './survivors.js';

export interface MutationRun {
  readonly base: ScenarioPolicy;
  readonly limits: Limits;
  readonly support: Support;
  readonly placeOf: PlaceFinder;
  /** The scenarios of a plain run that passed, with the rules that decided each. */
  readonly scenarios: readonly {
    readonly steps: readonly WrittenStep[];
    readonly decided: ReadonlySet<string>;
  }[];
  readonly progress?: (text: string) => void;
}

// A draft that repeats a call 10,000 times or more would take longer than a step may.
const TOO_LONG = / \d{5,} times$/;

async function allPass(scripts: readonly Script[], policy: ScenarioPolicy, limits: Limits): Promise<boolean> {
  for (const script of scripts) if (!(await passes(script, policy, limits))) return false;
  return true;
}

/** The first draft that passes under the policy and fails under the mutant, or else the last, unproven. */
async function starterFor(
  { base, limits, support }: MutationRun,
  mutant: Mutant,
  policy: ScenarioPolicy,
): Promise<Pick<Survivor, 'scenario' | 'proven'>> {
  const drafts = mutant.drafts();
  for (const draft of drafts.filter((steps) => !steps.some((step) => TOO_LONG.test(step)))) {
    const script = scriptOf(support, stepsOfDraft(draft));
    if ((await passes(script, base, limits)) && !(await passes(script, policy, limits)))
      return { scenario: gherkinOf(mutant.title, draft), proven: true };
  }
  return { scenario: gherkinOf(mutant.title, drafts.at(-1) ?? []), proven: false };
}

/** Weakens the policy in one way at a time, and finds the changes that no scenario notices. */
export async function mutate(run: MutationRun): Promise<{ tried: number; survivors: Survivor[] }> {
  const { base, limits } = run;
  const scenarios = run.scenarios.map(({ steps, decided }) => ({
    decided,
    script: scriptOf(run.support, steps),
  }));
  const mutants = rulesOf(base).flatMap((rule) =>
    mutantsOf(base, rule, limits).map((mutant) => ({ mutant, rule: formatPath(rule.at) })),
  );
  const survivors: Survivor[] = [];
  let tried = 0;
  for (const [index, { mutant, rule }] of mutants.entries()) {
    run.progress?.(`Change ${index + 1} of ${mutants.length}: ${formatPath(mutant.at)}`);
    // Scenarios in memory never yield, and the progress line and Ctrl-C need a turn.
    await setImmediate();
    const policy = editedPolicy(base, mutant.at, mutant.value, limits);
    if (!policy) continue;
    tried++;
    // The scenarios that this rule decided are the likeliest to notice.
    const scripts = scenarios
      .toSorted((a, b) => Number(b.decided.has(rule)) - Number(a.decided.has(rule)))
      .map(({ script }) => script);
    if (await allPass(scripts, policy, limits))
      survivors.push({
        ...run.placeOf(mutant.at),
        change: mutant.change,
        ...(await starterFor(run, mutant, policy)),
      });
  }
  return { tried, survivors: survivors.sort(inFileOrder) };
}
