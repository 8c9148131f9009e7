import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { mediaSkipReason, screenRecording, speech } from './support/recordings.js';

const ROOT = join(import.meta.dirname, '..');
const folder = mkdtempSync(join(tmpdir(), 'holdpoint-package-'));

// npm hands its scripts this repository's settings, which would point an install back at it.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_(local_prefix|allow_scripts)$|HOLDPOINT_)/i.test(name),
  ),
);

function succeed(program: string, args: string[], cwd = folder): string {
  const shell = program === 'npm' && process.platform === 'win32';
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, shell, encoding: 'utf8' });
  assert.equal(status, 0, `${program} ${args.join(' ')}\n${error?.message ?? stdout + stderr}`);
  return stdout;
}

const write = (name: string, text: string): void => writeFileSync(join(folder, name), text);
const holdpoint = (...args: string[]): string =>
  succeed('npm', ['exec', '--offline', '--no', '--', 'holdpoint', ...args]);

/** The packages that running `code` loads, whether by `import` or by `require`. */
function packagesLoadedBy(code: string): string[] {
  write(
    'hooks.js',
    `import { appendFileSync } from 'node:fs';
     export function load(url, context, next) {
       appendFileSync('imported.txt', url + '\\n');
       return next(url, context);
     }`,
  );
  write('imported.txt', '');
  write(
    'loads.js',
    `import { readFileSync } from 'node:fs';
     import { createRequire, register } from 'node:module';
     register('./hooks.js', import.meta.url);
     ${code};
     console.log(readFileSync('imported.txt', 'utf8'), Object.keys(createRequire(import.meta.url).cache).join('\\n'));`,
  );
  const paths = succeed(process.execPath, ['loads.js']).replaceAll('\\', '/');
  return [...new Set(paths.match(/(?<=node_modules\/)[^/\n]+/g))];
}

describe('the packed package, installed in an empty folder', () => {
  before(() => {
    // Without scripts, packing leaves dist/ alone for the other suites, and SQLite's driver is not compiled.
    succeed('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], ROOT);
    const [tarball] = readdirSync(folder);
    write('package.json', '{ "private": true, "type": "module" }');
    succeed('npm', [
      'install',
      '--ignore-scripts',
      '--prefer-offline',
      '--no-audit',
      '--no-fund',
      `./${tarball}`,
    ]);
  });

  after(() => rmSync(folder, { recursive: true, force: true }));

  it('passes holdpoint test after holdpoint init', () => {
    holdpoint('init');
    const { ok, passed } = JSON.parse(holdpoint('test', '--json'));
    assert.equal(ok, true);
    assert.ok(passed > 0);
  });

  it('has the schema that a new policy points at', () => {
    assert.ok(readdirSync(join(folder, 'node_modules', 'holdpoint')).includes('policy.schema.json'));
  });

  it('type-checks and runs from TypeScript, at both entry points', () => {
    write(
      'use.ts',
      `import * as cucumber from '@cucumber/cucumber';
       import { openHoldpoint, type RouteDecision } from 'holdpoint';
       import { registerSteps } from 'holdpoint/steps';

       const document = { routing: { mode: 'active', tiers: { plan: 'sage' } } };
       const holdpoint = openHoldpoint({ policy: { document }, store: 'memory' });
       const decision: RouteDecision = holdpoint.route({ tier: 'plan' });
       export const register = () => registerSteps(cucumber);
       // @ts-expect-error This would compile if the types had been lost.
       export const mistake = () => holdpoint.route({ tier: 3 });
       console.log(decision.chosen_model, typeof registerSteps);`,
    );
    const compilerOptions = {
      module: 'NodeNext',
      strict: true,
      skipLibCheck: true,
      types: ['node'],
      typeRoots: [join(ROOT, 'node_modules', '@types')],
    };
    write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['use.ts'] }));
    succeed(process.execPath, [join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc')]);
    assert.equal(succeed(process.execPath, ['use.js']), 'sage function\n');
  });

  it('loads no database driver, Cucumber or tokenizer with the library', () => {
    const loaded = packagesLoadedBy("await import('holdpoint')");
    assert.ok(loaded.includes('zod'), `The probe saw only ${loaded.join(', ')}.`);
    const heavy = ['better-sqlite3', 'pg', '@cucumber', 'gpt-tokenizer'];
    assert.deepEqual(
      loaded.filter((name) => heavy.includes(name)),
      [],
    );
  });

  it('brings no media package along', () => {
    const media = ['onnxruntime-web', '@ricky0123', '@techstark'];
    const installed = readdirSync(join(folder, 'node_modules'));
    assert.deepEqual(
      installed.filter((name) => media.includes(name)),
      [],
    );
  });

  it('says which package to install when triage needs one', { skip: mediaSkipReason() }, () => {
    const bin = join(folder, 'node_modules', 'holdpoint', 'dist', 'cli', 'bin.js');
    for (const [file, advice] of [
      [speech('Call the dentist.'), /npm install onnxruntime-web@\S+ @ricky0123\/vad-web@/],
      [screenRecording(), /npm install @techstark\/opencv-js@/],
    ] as const) {
      const { status, stderr } = spawnSync(process.execPath, [bin, 'media', 'triage', file], {
        cwd: folder,
        env,
        encoding: 'utf8',
      });
      assert.match(stderr, advice);
      assert.equal(status, 3);
    }
  });

  it('loads only its parser to start the CLI', () => {
    const loaded = packagesLoadedBy("await import('./node_modules/holdpoint/dist/cli/run.js')");
    assert.deepEqual(loaded.sort(), ['commander', 'holdpoint']);
  });
});
