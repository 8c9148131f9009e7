import type { Script } from 'node:vm';

// An import of one of Node's own modules would also load every part of it that is made on demand.
const { createHash } = process.getBuiltinModule('node:crypto');
const { readFileSync, statSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const vm = process.getBuiltinModule('node:vm');

/** All of the CLI, from `main.ts`, as a script whose value is a function. */
const BUNDLE = new URL('bundle.cjs', import.meta.url);
/** A seal, and then the bundle as V8 had compiled it. */
export const COMPILED = new URL('bundle.compiled', import.meta.url);
const SEAL_BYTES = 32;

/**
 * V8 checks little of the compiled code that it is given. It would run a damaged copy, one of other source
 * of the same length, or one from another build of Node, and then crash or decide wrongly.
 */
export function sealOf(source: Buffer, compiled: Buffer): Buffer {
  const { version, platform, arch, execPath } = process;
  const node = [version, platform, arch, statSync(execPath).size].join();
  return createHash('sha256').update(node).update(source).update(compiled).digest();
}

function compiledFrom(source: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(COMPILED);
    const compiled = bytes.subarray(SEAL_BYTES);
    return sealOf(source, compiled).equals(bytes.subarray(0, SEAL_BYTES)) ? compiled : undefined;
  } catch {
    return undefined;
  }
}

export function compileBundle(): { script: Script; source: Buffer } {
  const source = readFileSync(BUNDLE);
  const options = { filename: fileURLToPath(BUNDLE), cachedData: compiledFrom(source) };
  return { script: new vm.Script(source.toString(), options), source };
}

export function runBundle(script: Script): void {
  const start = script.runInThisContext() as (require: NodeJS.Require, url: string) => void;
  start(createRequire(BUNDLE), BUNDLE.href);
}
