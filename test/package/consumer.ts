import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { scratchFolder } from '../support/scratch.js';

export const ROOT = join(import.meta.dirname, '..', '..');

/** What could build a native package, also with a target before it or a version after it. */
const BUILD_TOOL =
  /(^|-)(cc|c\+\+|gcc|g\+\+|clang|clang\+\+|c89|c99|as|ld|g?make|cmake|ninja|python|rustc|tsc)([\d.-]|$)/;

/** A folder to be the whole PATH: the programs on ours, less the build tools and this checkout's own. */
function pathWithoutCompilers(): string {
  const programs = new Map([['node', process.execPath]]);
  for (const place of process.env.PATH.split(delimiter))
    for (const name of existsSync(place) && !place.includes('node_modules') ? readdirSync(place) : [])
      if (!programs.has(name) && !BUILD_TOOL.test(name)) programs.set(name, resolve(place, name));
  const folder = scratchFolder();
  for (const [name, path] of programs) symlinkSync(path, join(folder, name));
  return folder;
}

/** An empty project outside the checkout. */
export class Consumer {
  readonly scratch = scratchFolder();
  readonly folder = join(this.scratch, 'project');

  readonly bin = join(this.folder, 'node_modules', '.bin', 'holdpoint');
  readonly env = {
    // npm and git hand their scripts this repository's settings, which would point a command back at it.
    ...Object.fromEntries(
      Object.entries(process.env).filter(
        ([name]) =>
          !/^(npm_config_(local_prefix|allow_scripts)$|HOLDPOINT_|GIT_(DIR|WORK_TREE|INDEX_FILE)$)/i.test(
            name,
          ),
      ),
    ),
    PATH: pathWithoutCompilers(),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
  };

  constructor() {
    mkdirSync(this.folder);
    const manifest = { private: true, type: 'module' };
    this.write('package.json', JSON.stringify(manifest));
  }

  write(name: string, text: string): void {
    writeFileSync(join(this.folder, name), text);
  }

  succeed(program: string, args: string[], cwd = this.folder, env = {}, input = ''): string {
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd,
      env: { ...this.env, ...env },
      input,
      encoding: 'utf8',
    });
    assert.equal(status, 0, `${program} ${args.join(' ')}\n${error?.message ?? stdout + stderr}`);
    return stdout;
  }

  holdpoint(...args: string[]): string {
    return this.succeed(this.bin, args);
  }

  /**
   * The other packages whose code a command runs, by V8's coverage. That names each file, and inside the
   * bundle each module's function, which esbuild names after the module's path.
   */
  packagesRunBy(...args: string[]): string[] {
    const folder = mkdtempSync(join(this.scratch, 'coverage-'));
    this.succeed(this.bin, args, this.folder, { NODE_V8_COVERAGE: folder });
    const paths = readdirSync(folder)
      .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).result)
      .flatMap(({ url, functions }) => [
        url,
        ...functions.flatMap(({ functionName, ranges }) => (ranges[0].count > 0 ? functionName : [])),
      ]);
    const names = paths.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
    return [...new Set(names)].filter((name) => name !== 'holdpoint').sort();
  }

  /** The packages that running `code` loads, whether by `import` or by `require`. */
  packagesLoadedBy(code: string): string[] {
    this.write(
      'hooks.js',
      `import { appendFileSync } from 'node:fs';
       export function load(url, context, next) {
         appendFileSync('imported.txt', url + '\\n');
         return next(url, context);
       }`,
    );
    this.write('imported.txt', '');
    this.write(
      'loads.js',
      `import { readFileSync } from 'node:fs';
       import { createRequire, register } from 'node:module';
       register('./hooks.js', import.meta.url);
       ${code};
       console.log(readFileSync('imported.txt', 'utf8'), Object.keys(createRequire(import.meta.url).cache).join('\\n'));`,
    );
    return [...new Set(this.succeed(process.execPath, ['loads.js']).match(/(?<=node_modules\/)[^/\n]+/g))];
  }
}
