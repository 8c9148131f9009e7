import { formatPath } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import { inFileOrder, type PlaceFinder } from '../coverage/coverage.js';
import { type PolicyRule, rulesOf } from '../coverage/rules.js';
import { tally } from '../../testing/results.js';
import { readScenarioPolicy, type ScenarioPolicy } from '../../testing/scenario-policy.js';
import type { RunRequest, Suite, SuiteRun } from '../../testing/suite.js';
import { valueAt } from '../../testing/value-at.js';
import { gateMutants } from './gates.js';
import { costMutants, customMutants, patternMutants } from './guards.js';
import { keyMutants } from './keys.js';
import { budgetMutants } from './budgets.js';
import { confirmationMutants, limitMutants } from './limits.js';
import {
  describerMutants,
  followUpMutants,
  preservationMutants,
  transcriberMutants,
  videoSoundMutants,
} from './media.js';
import { modelRuleMutants, operatorConsentMutants, ownModelsMutants } from './model-rules.js';
import { editedPolicy, type Mutant } from './mutant.js';
import { receiverMutants, thresholdMutants } from './notify.js';
import { gherkinOf, type MutationResult, type Survivor } from './survivors.js';
import { requirementMutants, tierMutants } from './tiers.js';
import { defaultMutants, exemptionMutants, toolRuleMutants } from './tools.js';

/** The ways to weaken one rule, less those that could not alter any decision. */
function mutantsOf(base: ScenarioPolicy, rule: PolicyRule, limits: Limits): Mutant[] {
  const { policy, source } = base;
  const { at } = rule;
  const written = valueAt(source.document, at);
  switch (rule.kind) {
    case 'gate rule':
      return gateMutants(base, at, rule.gate, rule.index, limits);
    case 'tier':
    case 'requirement': {
      const tier = policy.routing.tiers.get(rule.tier);
      if (!tier) return [];
      return rule.kind === 'tier'
        ? tierMutants(policy, at, tier, written)
        : requirementMutants(at, tier, rule.requirement);
    }
    case 'model rule':
      return modelRuleMutants(base, at, rule.index, limits);
    case 'own models': {
      const tier = policy.routing.tiers.get(rule.tier);
      return tier ? ownModelsMutants(at, tier) : [];
    }
    case 'operator consent':
      return operatorConsentMutants(at);
    case 'guard':
      if (rule.guard === 'cost') return costMutants(policy, at);
      if (rule.guard === 'data_policy') return patternMutants(policy, at);
      return customMutants(policy, at, rule.guard, valueAt(written, ['when']));
    case 'limit':
      return limitMutants(policy, at, rule.limit);
    case 'confirmation':
      return confirmationMutants(policy, at, rule.tool);
    case 'exemption':
      return exemptionMutants(policy, at, rule.tool);
    case 'tool rule':
      return toolRuleMutants(base, at, rule.rule, limits);
    case 'tool default':
      return defaultMutants(policy, at);
    case 'budget':
      return budgetMutants(policy, rule.budget, rule.key);
    case 'threshold':
      return thresholdMutants(policy, at, rule.budget, rule.percent);
    case 'receiver':
      return receiverMutants(policy, at, rule.index);
    case 'preserve_all':
      return preservationMutants(policy, at);
    case 'transcribe_model':
      return transcriberMutants(policy, at);
    case 'transcribe_video':
      return videoSoundMutants(policy, at);
    case 'describe_tier':
      return describerMutants(policy, at);
    case 'follow-up':
      return followUpMutants(policy, at, rule.index);
  }
}

export interface MutationRun {
  readonly suite: Suite;
  /** A run that passed, with the rules that decided each scenario. */
  readonly plain: SuiteRun;
  readonly limits: Limits;
  readonly placeOf: PlaceFinder;
  readonly progress?: (text: string) => void;
}

// A draft that repeats a call 10,000 times or more would take longer than a step may.
const TOO_LONG = / \d{5,} times$/;

async function passes(suite: Suite, request: RunRequest): Promise<boolean> {
  if (request.scenarios?.length === 0) return true;
  const { results, problems } = await suite.run({ ...request, failFast: true });
  return problems.length + tally(results).failed === 0;
}

/** The first draft that passes under the policy and fails under the mutant, or else the last, unproven. */
async function starterFor(
  { suite }: MutationRun,
  mutant: Mutant,
  policy: ScenarioPolicy,
): Promise<Pick<Survivor, 'scenario' | 'proven'>> {
  const drafts = mutant.drafts();
  for (const draft of drafts.filter((steps) => !steps.some((step) => TOO_LONG.test(step)))) {
    const feature = `Feature: Draft\n${gherkinOf('Draft', draft)}`;
    if ((await passes(suite, { feature })) && !(await passes(suite, { feature, policy })))
      return { scenario: gherkinOf(mutant.title, draft), proven: true };
  }
  return { scenario: gherkinOf(mutant.title, drafts.at(-1) ?? []), proven: false };
}

/** Weakens the policy in one way at a time, and finds the changes that no scenario notices. */
export async function mutate(run: MutationRun): Promise<MutationResult> {
  const { suite, plain, limits } = run;
  const { base } = suite;
  const mutants = rulesOf(base).flatMap((rule) =>
    mutantsOf(base, rule, limits).map((mutant) => ({ mutant, rule: formatPath(rule.at), named: rule.path })),
  );
  const { mutants: ofKeys, untried } = keyMutants(base, limits);
  mutants.push(
    ...ofKeys.map((mutant) => ({ mutant, rule: formatPath(mutant.at.slice(0, 3)), named: undefined })),
  );
  const survivors: Survivor[] = [];
  let tried = 0;
  for (const [index, { mutant, rule, named }] of mutants.entries()) {
    run.progress?.(`Change ${index + 1} of ${mutants.length}: ${formatPath(mutant.at)}`);
    const edited = editedPolicy(base, mutant.at, mutant.value, limits);
    if (!edited) continue;
    tried++;
    // Without the guards that are written in code, their scenarios would seem to notice every change.
    const policy = base.guards.length > 0 ? readScenarioPolicy(edited.source, limits, base.guards) : edited;
    // The scenarios that this rule decided are the likeliest to notice.
    const likely = plain.results.filter((_, at) => plain.decided[at]?.has(rule));
    const others = plain.results.filter((result) => !likely.includes(result));
    if (
      (await passes(suite, { policy, scenarios: likely })) &&
      (await passes(suite, { policy, scenarios: others }))
    )
      survivors.push({
        ...run.placeOf(mutant.at),
        path: (named ?? rule) + formatPath(mutant.at).slice(rule.length),
        change: mutant.change,
        ...(await starterFor(run, mutant, policy)),
      });
  }
  return { tried, survivors: survivors.sort(inFileOrder), untried };
}
