import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Writable } from 'node:stream';
import * as cucumber from '@cucumber/cucumber';
import { type IRunOptions, runCucumber } from '@cucumber/cucumber/api';
import type { Envelope } from '@cucumber/messages';
import { DEFAULT_POLICY_FILE, type Environment } from '../app/configure.js';
import type { Limits } from '../core/limits.js';
import type { PolicySource } from '../policy/check.js';
import { coverageOf, describeCoverage, placesIn, type RuleCoverage } from './coverage/coverage.js';
import { coveredDriver } from './coverage/covered-driver.js';
import { CoverageRecorder } from './coverage/recorder.js';
import { stageFeatures } from './feature-files.js';
import { mutate } from './mutation/mutate.js';
import type { Support } from './mutation/script.js';
import { describeSurvivors, type Survivor } from './mutation/survivors.js';
import { type RegisteredSteps, registerSteps } from './register.js';
import { writeReport } from './report/page.js';
import { recordAnswers } from './report/record.js';
import { describeRun, ResultCollector, type ScenarioResult } from './results.js';

export interface FeatureRunOptions {
  readonly policy: PolicySource;
  /** Absolute paths of feature files, with an optional `:line`, or of folders. */
  readonly paths: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly limits: Limits;
  readonly output: Writable;
  readonly junit?: string;
  readonly html?: string;
  /** The absolute path of the page to write for the policy's owners. */
  readonly report?: string;
  /** What to call the policy's file in the output. */
  readonly policyName?: string;
  readonly mutate?: boolean;
  readonly progress?: { show(text: string): void; clear(): void };
}

export interface FeatureRunResult {
  readonly ok: boolean;
  readonly passed: number;
  readonly failed: number;
  readonly results: readonly ScenarioResult[];
  /** What kept scenarios from running at all. */
  readonly problems: readonly string[];
  /** Every rule of the policy. */
  readonly coverage: readonly RuleCoverage[];
  readonly survivors: readonly Survivor[];
  /** How many changes to the policy were tried: none without `mutate`, or after a failure. */
  readonly mutants: number;
}

/** Spelled out in full, so that no Cucumber file or variable can add code or upload a report. */
function configuration(
  { junit, html, cwd }: FeatureRunOptions,
  paths: string[],
  support: Support,
): IRunOptions {
  const files = {
    ...(junit && { [resolve(cwd, junit)]: 'junit' }),
    ...(html && { [resolve(cwd, html)]: 'html' }),
  };
  return {
    sources: { defaultDialect: 'en', paths, names: [], tagExpression: '', order: 'defined' },
    support,
    runtime: {
      dryRun: false,
      failFast: false,
      filterStacktraces: false,
      parallel: 0,
      retry: 0,
      retryTagFilter: '',
      strict: true,
      worldParameters: {},
    },
    formats: { stdout: 'summary', files, publish: false, options: {} },
  };
}

/** As a scenario starts, `onScenario` gets the set that will hold the rules that decide it. */
function publishedSteps(
  { policy, limits, cwd, report }: FeatureRunOptions,
  onScenario: (decided: ReadonlySet<string>) => void,
): RegisteredSteps & { support: Support } {
  let lastId = 0;
  cucumber.supportCodeLibraryBuilder.reset(cwd, () => `step-${++lastId}`);
  const steps: RegisteredSteps = registerSteps(cucumber, {
    policy,
    limits,
    driver(setup, world) {
      const recorder = new CoverageRecorder(() => steps.scenarioOf(world).policy);
      onScenario(recorder.decided);
      const driver = coveredDriver(setup, recorder);
      return report ? recordAnswers(driver, world) : driver;
    },
  });
  return { ...steps, support: cucumber.supportCodeLibraryBuilder.finalize() };
}

/** Runs a user's features against their policy, on a memory store and a fixed clock. */
export async function runFeatures(options: FeatureRunOptions): Promise<FeatureRunResult> {
  const decidedIn: ReadonlySet<string>[] = [];
  const stage = mkdtempSync(join(tmpdir(), 'holdpoint-features-'));
  try {
    const staged = stageFeatures(options.paths, options.cwd, stage, options.limits);
    const { support, base } = publishedSteps(
      options,
      (decided) => (decidedIn[collector.results.length - 1] = decided),
    );
    const nameOf = (uri: string): string => staged.names.get(uri) ?? uri;
    const messages: Envelope[] = [];
    const collector: ResultCollector = new ResultCollector(nameOf, (text) =>
      support.stepDefinitions.some((step) => step.matchesStepName(text)),
    );
    const silent = new Writable({ write: (_chunk, _encoding, done) => done() });
    const environment = { cwd: stage, env: {}, stdout: silent, stderr: silent };
    const { success } = await runCucumber(
      configuration(options, staged.paths, support),
      environment,
      (message) => {
        collector.add(message);
        if (options.report) messages.push(message);
      },
    );

    const { results } = collector;
    const failed = results.filter(({ failure }) => failure).length;
    const problems = [...staged.problems, ...collector.problems];
    if (results.length === 0 && collector.problems.length === 0) {
      problems.push(
        'No scenario was found. Write one in a .feature file; "holdpoint steps" lists the phrases.',
      );
    }
    if (!success && failed + problems.length === 0)
      problems.push('A report could not be written. Check its path and permissions.');
    options.output.write(describeRun(results, problems));

    const { limits, policyName = DEFAULT_POLICY_FILE, progress } = options;
    const placeOf = placesIn(options.policy, limits);
    const scenarios = results.map(({ steps }, index) => ({
      steps,
      decided: decidedIn[index] ?? new Set<string>(),
    }));
    const coverage = coverageOf(base, placeOf, new Set(scenarios.flatMap(({ decided }) => [...decided])));
    if (results.length > 0) options.output.write(describeCoverage(policyName, coverage));

    const passes = failed + problems.length === 0;
    const mutation =
      options.mutate && passes
        ? await mutate({
            base,
            limits,
            support,
            placeOf,
            scenarios,
            progress: (text) => progress?.show(text),
          })
        : undefined;
    progress?.clear();
    const { tried: mutants = 0, survivors = [] } = mutation ?? {};
    if (mutation) options.output.write(describeSurvivors(policyName, mutants, survivors));
    else if (options.mutate) options.output.write('\nMutation: not tried, since the run must pass first.\n');
    if (options.report) {
      const facts = { name: policyName, policy: base.policy, coverage, survivors: mutation?.survivors };
      problems.push(...writeReport(options.report, { messages, nameOf, results, problems, facts }, options));
    }
    const ok = failed + problems.length + survivors.length === 0;
    return { ok, passed: results.length - failed, failed, results, problems, coverage, survivors, mutants };
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
