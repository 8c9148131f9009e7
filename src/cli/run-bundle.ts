import type { Script } from 'node:vm';

// An import of one of Node's own modules would also load every part of it that is made on demand.
const { readFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const vm = process.getBuiltinModule('node:vm');

/** All of the CLI, from `main.ts`. Its first line is a comment with its hash, and its value is a function. */
export const BUNDLE = new URL('bundle.cjs', import.meta.url);
/** That same line, and then the bundle as V8 had compiled it. Another version of Node ignores it. */
export const COMPILED = new URL('bundle.compiled', import.meta.url);

/** V8 itself compares only the length of the source, and would run old code for a new bundle. */
function compiledFor(firstLine: string): Buffer | undefined {
  try {
    const bytes = readFileSync(COMPILED);
    const fits = bytes.toString('latin1', 0, firstLine.length) === firstLine;
    return fits ? bytes.subarray(firstLine.length) : undefined;
  } catch {
    return undefined;
  }
}

export function runBundle(): { script: Script; firstLine: string } {
  const source = readFileSync(BUNDLE, 'utf8');
  const firstLine = source.slice(0, source.indexOf('\n') + 1);
  const script = new vm.Script(source, {
    filename: fileURLToPath(BUNDLE),
    cachedData: compiledFor(firstLine),
  });
  const start = script.runInThisContext() as (require: NodeJS.Require, url: string) => void;
  start(createRequire(BUNDLE), BUNDLE.href);
  return { script, firstLine };
}
