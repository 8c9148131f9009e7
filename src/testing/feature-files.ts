import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import type { Limits } from '../core/limits.js';
import { readTextFile } from '../policy/text.js';

export interface StagedFeatures {
  /** What Cucumber is to run, relative to the stage. */
  readonly paths: string[];
  /** The user's own name for each staged file. */
  readonly names: Map<string, string>;
  readonly problems: string[];
}

function featuresAt(path: string): string[] | undefined {
  const found = existsSync(path) ? statSync(path) : undefined;
  if (!found?.isDirectory()) return found && [path];
  return readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.feature$/i.test(name) && !name.split(sep).includes('node_modules'))
    .sort()
    .map((name) => join(path, name));
}

/**
 * Copies features into `stage` as plain UTF-8 under plain names. Cucumber reads no other encoding, and
 * takes brackets and braces in a path for a pattern, which would silently skip the file.
 */
export function stageFeatures(
  paths: readonly string[],
  cwd: string,
  stage: string,
  limits: Limits,
): StagedFeatures {
  const staged: StagedFeatures = { paths: [], names: new Map(), problems: [] };
  for (const given of paths) {
    const [, path = given, lines = ''] = /^(.*?)((?::\d+)*)$/s.exec(given) ?? [];
    const files = featuresAt(path);
    if (!files)
      staged.problems.push(
        `${relative(cwd, path)} does not exist. Name a feature file, or a folder that holds some.`,
      );
    for (const file of files ?? []) {
      const text = readTextFile(file, 'file_bytes', limits);
      if (!text.ok) {
        staged.problems.push(text.error.message);
        continue;
      }
      const name = relative(cwd, file);
      let copy = name.replace(/\.feature$/i, '').replace(/\.\.|[^\p{L}\p{N} ./\\-]/gu, '_');
      while ((staged.names.get(`${copy}.feature`) ?? name) !== name) copy += '_';
      copy += '.feature';
      mkdirSync(dirname(join(stage, copy)), { recursive: true });
      writeFileSync(join(stage, copy), text.value.replace(/\r\n?/g, '\n'));
      staged.names.set(copy, name);
      staged.paths.push(copy + lines);
    }
  }
  return staged;
}
