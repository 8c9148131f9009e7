import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Writable } from 'node:stream';
import * as cucumber from '@cucumber/cucumber';
import { type IRunOptions, type ISupportCodeLibrary, runCucumber } from '@cucumber/cucumber/api';
import type { Environment } from '../configure.js';
import type { Limits } from '../core/limits.js';
import type { PolicySource } from '../policy/check.js';
import { stageFeatures } from './feature-files.js';
import { registerSteps } from './register.js';
import { ResultCollector } from './results.js';
import { describeRun } from './summary.js';

export interface RunOptions {
  readonly policy: PolicySource;
  /** Absolute paths of feature files, with an optional `:line`, or of folders. */
  readonly paths: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly limits: Limits;
  readonly output: Writable;
  readonly junit?: string;
  readonly html?: string;
}

export interface RunResult {
  readonly ok: boolean;
  readonly passed: number;
  readonly failed: number;
  /** What kept scenarios from running at all. */
  readonly problems: readonly string[];
}

function publishedSteps({
  policy,
  limits,
  cwd,
}: RunOptions): ReturnType<typeof cucumber.supportCodeLibraryBuilder.finalize> {
  let lastId = 0;
  cucumber.supportCodeLibraryBuilder.reset(cwd, () => `step-${++lastId}`);
  registerSteps(cucumber, { policy, limits });
  return cucumber.supportCodeLibraryBuilder.finalize();
}

/** Spelled out in full, so that no Cucumber file or variable can add code or upload a report. */
function configuration(
  { junit, html, cwd }: RunOptions,
  paths: string[],
  support: ISupportCodeLibrary,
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

/** Runs a user's features against their policy, on a memory store and a fixed clock. */
export async function runFeatures(options: RunOptions): Promise<RunResult> {
  const support = publishedSteps(options);
  const stage = mkdtempSync(join(tmpdir(), 'holdpoint-features-'));
  try {
    const staged = stageFeatures(options.paths, options.cwd, stage, options.limits);
    const collector = new ResultCollector(
      (uri) => staged.names.get(uri) ?? uri,
      (text) => support.stepDefinitions.some((step) => step.matchesStepName(text)),
    );
    const silent = new Writable({ write: (_chunk, _encoding, done) => done() });
    const environment = { cwd: stage, env: {}, stdout: silent, stderr: silent };
    const { success } = await runCucumber(
      configuration(options, staged.paths, support),
      environment,
      (message) => collector.add(message),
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
    return { ok: failed + problems.length === 0, passed: results.length - failed, failed, problems };
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
