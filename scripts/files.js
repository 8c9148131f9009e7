import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './processes.js';

/** The path starts at the repository's root. */
export const readJson = (...path) => JSON.parse(readFileSync(join(ROOT, ...path), 'utf8'));

export function readJsonLines(file) {
  if (!existsSync(file)) return [];
  // What follows the last newline is nothing, or a record that a crash cut short.
  const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}
