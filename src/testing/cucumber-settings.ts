import { resolve } from 'node:path';
import type { IRunOptions, ISupportCodeLibrary } from '@cucumber/cucumber/api';

/** Spelled out in full, so that no Cucumber file or variable can add code or upload a report. */
export function configuration(
  { junit, html, cwd }: { readonly junit?: string; readonly html?: string; readonly cwd: string },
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
