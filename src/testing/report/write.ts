import { writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Writable } from 'node:stream';
import { printable } from '../../text/printable.js';
import { renderReport, type Report } from './page.js';

/** Writes the page about a user's policy, and prints its path. Returns the problem, if any. */
export function writeReport(
  file: string,
  report: Omit<Report, 'title'>,
  { cwd, output }: { readonly cwd: string; readonly output: Writable },
): string[] {
  const page = renderReport({ ...report, title: 'What the policy promises' });
  const name = relative(cwd, file).startsWith('..') ? file : relative(cwd, file);
  try {
    writeFileSync(file, page);
  } catch (error) {
    const problem = `The report could not be written to ${name}: ${(error as Error).message}`;
    output.write(`\n${printable(problem)}\n`);
    return [problem];
  }
  output.write(`\nThe report is in ${printable(name)}\n`);
  return [];
}
