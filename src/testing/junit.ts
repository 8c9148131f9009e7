import { sep } from 'node:path';
import { create } from 'xmlbuilder';
import { type ScenarioResult, tally } from './results.js';

/**
 * Cucumber's own JUnit report names no file, gives an undefined step no message, and leaves out what kept a
 * scenario from running.
 */
export function junitOf(results: readonly ScenarioResult[], problems: readonly string[]): string {
  const { failed, skipped: notRun } = tally(results);
  const suite = create('testsuite', { encoding: 'UTF-8', invalidCharReplacement: '' }).att({
    name: 'Cucumber',
    time: results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
    tests: results.length + problems.length,
    skipped: notRun,
    failures: failed,
    errors: problems.length,
  });
  const titleOf = ({ rule, name }: ScenarioResult): string =>
    rule === undefined ? name : `${rule} - ${name}`;
  const seen = new Map<string, number>();
  for (const result of results) {
    const { feature, line, seconds, failure, skipped, steps } = result;
    const file = result.file.replaceAll(sep, '/');
    // The rows of an outline may share a name, and CI would show them as one test.
    const key = JSON.stringify([feature, titleOf(result)]);
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    const name = titleOf(result) + (count > 1 ? ` #${count}` : '');
    const test = suite.ele('testcase', { classname: feature, name, file, line, time: seconds.toFixed(3) });
    if (failure) {
      const where = `${failure.step} (${file}:${failure.line})`.trim();
      test.ele('failure', { message: failure.message }, `${where}\n${failure.message}`);
    } else if (skipped) test.ele('skipped');
    test.ele('system-out', {}, steps.map(({ text }) => text).join('\n'));
  }
  for (const message of problems)
    suite.ele('testcase', { classname: 'Holdpoint', name: message }).ele('error', { message });
  return `${suite.end({ pretty: true })}\n`;
}
