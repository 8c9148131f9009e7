import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { before, it } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ExpressionBuilder, getGherkinDiagnostics } from '@cucumber/language-service';
import { WasmParserAdapter } from '@cucumber/language-service/wasm';
import { expect } from 'chai';
import { globSync } from 'glob';
import { listPhrases, PUBLISHED_STEPS } from '../../src/testing/phrases.js';
import { scratchFolder } from '../support/scratch.js';

const adapter = new WasmParserAdapter(resolve('node_modules/@cucumber/language-service/dist'));
before(() => adapter.init());

const settingsIn = (cwd) => JSON.parse(readFileSync(join(cwd, '.vscode', 'settings.json'), 'utf8'));

/** The steps that an editor finds in a folder, by its settings. */
function stepsFoundIn(cwd) {
  const sources = globSync(settingsIn(cwd)['cucumber.glue'], { cwd }).map((uri) => ({
    uri,
    languageName: uri.endsWith('.ts') ? 'tsx' : 'javascript',
    content: readFileSync(join(cwd, uri), 'utf8'),
  }));
  const { expressionLinks, errors } = new ExpressionBuilder(adapter).build(sources, []);
  expect(errors).to.deep.equal([]);
  return expressionLinks.map(({ expression }) => expression);
}

function markedLines(cwd, patterns, expressions) {
  const files = globSync(patterns, { cwd });
  expect(files).to.not.deep.equal([]);
  return files.flatMap((file) =>
    getGherkinDiagnostics(readFileSync(join(cwd, file), 'utf8'), expressions).map(
      ({ message }) => `${file}: ${message}`,
    ),
  );
}

it('marks no line of our own features as undefined', () => {
  expect(markedLines('.', settingsIn('.')['cucumber.features'], stepsFoundIn('.'))).to.deep.equal([]);
});

it('finds every published step in a project that init has set up', () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules', 'holdpoint'), 'junction');
  execFileSync(process.execPath, [resolve('dist/cli/bin.js'), 'init'], { cwd });
  const expressions = stepsFoundIn(cwd);
  expect(expressions.map(({ source }) => source)).to.have.members(
    PUBLISHED_STEPS.map(({ expression }) => expression),
  );
  const examples = listPhrases().map(({ example }) => example);
  writeFileSync(
    join(cwd, 'features', 'all.feature'),
    `Feature: F\nScenario: S\n${examples.join('\n')}\nThen it flies\n`,
  );
  expect(markedLines(cwd, 'features/*.feature', expressions)).to.deep.equal([
    `${join('features', 'all.feature')}: Undefined step: it flies`,
  ]);
});

it("places a failure under the user's own Cucumber in the step's file", () => {
  const cwd = scratchFolder();
  const url = (path) => JSON.stringify(pathToFileURL(resolve(path)).href);
  writeFileSync(
    join(cwd, 'support.mjs'),
    `import * as cucumber from ${url('node_modules/@cucumber/cucumber/lib/wrapper.mjs')};
     import { registerSteps } from ${url('dist/testing/index.js')};
     registerSteps(cucumber, { policy: { text: 'routing: { default_model: atlas }' } });`,
  );
  writeFileSync(
    join(cwd, 'a.feature'),
    `Feature: F
     Scenario: Wrong\nWhen a task with no tier is routed\nThen it goes to "sage"
     Scenario: Empty\nWhen the agent makes a call\nThen the agent makes a call\n`,
  );
  const command = [
    resolve('node_modules/@cucumber/cucumber/bin/cucumber.js'),
    '--import',
    'support.mjs',
    'a.feature',
  ];
  const { stdout } = spawnSync(process.execPath, command, { cwd, env: {}, encoding: 'utf8' });
  expect(stdout).to.match(
    /Then it goes to "sage" # .*steps.routing\.js:\d+\s+AssertionError: The model should be "sage"/,
  );
  expect(stdout).to.contain('asserts nothing').and.contain('2 scenarios (2 failed)');
});

it('has every published step name the kind of its action', () => {
  const files = globSync('src/testing/**/*.ts');
  expect(files.filter((file) => /\.attempt\b/.test(readFileSync(file, 'utf8')))).to.deep.equal([]);
});
