import type { PolicySource } from '../../policy/check.js';
import type { ScenarioResult } from '../../testing/results.js';
import { readScenarioPolicy } from '../../testing/scenario-policy.js';
import { type SuiteOptions, withSuite } from '../suite.js';
import type { Side } from '../trials/trial.js';

export interface ScenarioChange extends Readonly<Record<Side, 'passed' | 'failed'>> {
  readonly name: string;
  readonly file: string;
  readonly line: number;
}

export interface ScenarioComparison {
  readonly changed: readonly ScenarioChange[];
  /** How many scenarios ran under each policy. */
  readonly count: number;
  /** What kept scenarios from running at all. */
  readonly problems: readonly string[];
}

const outcomeOf = (result?: ScenarioResult): ScenarioChange[Side] =>
  result && !result.failure ? 'passed' : 'failed';

/** Runs the same features under both policies. */
export async function compareScenarios(
  policies: Readonly<Record<Side, PolicySource>>,
  options: Omit<SuiteOptions, 'policy'>,
): Promise<ScenarioComparison> {
  const [old, { results, problems }] = await withSuite(
    { ...options, policy: policies.after },
    async ({ base, run }) => {
      const policy = readScenarioPolicy(policies.before, options.limits, base.guards);
      return [await run({ policyOf: () => policy }), await run()] as const;
    },
  );
  const changed = results.flatMap((result, index) => {
    const { name, file, line } = result;
    const [before, after] = [outcomeOf(old.results[index]), outcomeOf(result)];
    return before === after ? [] : { name, file, line, before, after };
  });
  return { changed, count: results.length, problems };
}
