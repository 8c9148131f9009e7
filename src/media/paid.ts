import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isMapping } from '../core/json.js';
import { jsonLines, type OutputRow, rowsIn } from './records/output.js';
import { syncFolder, readTextIfExists, writeDurably } from './disk.js';

/** Every answer that was paid for, on disk from the moment it arrives until the output is written. */
export interface PaidAnswers {
  has(index: number): boolean;
  badAnswers(index: number): number;
  keep(row: OutputRow): Promise<void>;
  keepBadAnswer(index: number): Promise<void>;
  rows(): OutputRow[];
  clear(): Promise<void>;
}

/** `earlier` are the rows of an output that is being made again. */
export async function openPaidAnswers(output: string, earlier: readonly OutputRow[]): Promise<PaidAnswers> {
  const path = join(dirname(output), `.${basename(output)}.paid`);
  const lines = jsonLines(await readTextIfExists(path));
  const rows = new Map([...earlier, ...rowsIn(lines)].map((row) => [row.index, row]));
  const bad = lines.filter(isMapping).map((line) => line.bad_answer);
  async function append(line: object): Promise<void> {
    // The line break comes first, so that a line torn by a crash cannot spoil the next.
    await writeDurably(path, `\n${JSON.stringify(line)}`, 'a');
    await syncFolder(dirname(path));
  }
  return {
    has: (index) => rows.has(index),
    badAnswers: (index) => bad.filter((each) => each === index).length,
    keep(row) {
      rows.set(row.index, row);
      return append(row);
    },
    keepBadAnswer(index) {
      bad.push(index);
      return append({ bad_answer: index });
    },
    rows: () => [...rows.values()].sort((a, b) => a.index - b.index),
    clear: () => rm(path, { force: true }),
  };
}
