import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isMapping } from '../../core/json.js';
import { syncFolder } from '../files.js';
import { readTextIfExists, writeDurably } from './disk.js';
import { jsonLines, type OutputRow, rowsIn } from './domain/output.js';

/** The answers about one series of parts: pieces of sound, or frames. */
export interface PaidAnswers {
  has(index: number): boolean;
  badAnswers(index: number): number;
  keep(row: OutputRow): Promise<void>;
  keepBadAnswer(index: number): Promise<void>;
}

/** Every answer that was paid for, on disk from the moment it arrives until the output is written. */
export interface PaidFile extends PaidAnswers {
  /** A video's second series. */
  readonly soundtrack: PaidAnswers;
  rows(): OutputRow[];
  clear(): Promise<void>;
}

const keyOf = (index: unknown, soundtrack: unknown): string => JSON.stringify([index, soundtrack]);

/** `earlier` are the rows of an output that is being made again. */
export async function openPaidAnswers(output: string, earlier: readonly OutputRow[]): Promise<PaidFile> {
  const path = join(dirname(output), `.${basename(output)}.paid`);
  const lines = jsonLines(await readTextIfExists(path));
  const rows = new Map([...earlier, ...rowsIn(lines)].map((row) => [keyOf(row.index, row.soundtrack), row]));
  const bad = lines.filter(isMapping).map((line) => keyOf(line.bad_answer, line.soundtrack));
  async function append(line: object): Promise<void> {
    // The line break comes first, so that a line torn by a crash cannot spoil the next.
    await writeDurably(path, `\n${JSON.stringify(line)}`, 'a');
    await syncFolder(dirname(path));
  }
  const series = (soundtrack?: true): PaidAnswers => ({
    has: (index) => rows.has(keyOf(index, soundtrack)),
    badAnswers: (index) => bad.filter((each) => each === keyOf(index, soundtrack)).length,
    keep(answer) {
      const row = { ...answer, soundtrack };
      rows.set(keyOf(row.index, soundtrack), row);
      return append(row);
    },
    keepBadAnswer(index) {
      bad.push(keyOf(index, soundtrack));
      return append({ bad_answer: index, soundtrack });
    },
  });
  return {
    ...series(),
    soundtrack: series(true),
    rows: () =>
      [...rows.values()].sort((a, b) => Number(!b.soundtrack) - Number(!a.soundtrack) || a.index - b.index),
    clear: () => rm(path, { force: true }),
  };
}
