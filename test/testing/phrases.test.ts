import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { DEFAULT_LIMITS } from '../../src/index.js';
import { listPhrases } from '../../src/testing/index.js';
import { runFeatures } from '../../src/review/run.js';
import { scratchFolder } from '../support/scratch.js';

async function run(contents, name = 'a.feature') {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'features'));
  writeFileSync(join(cwd, 'features', name), contents);
  const output = new PassThrough();
  const policy = { document: { routing: { default_model: 'atlas' } } };
  const result = await runFeatures({
    policy,
    paths: [join(cwd, 'features')],
    cwd,
    env: {},
    limits: DEFAULT_LIMITS,
    output,
  });
  return { ...result, text: String(output.read()) };
}

const eachAlone = (phrases) =>
  `Feature: F\n${phrases.map(({ example }) => `Scenario: S\n${example}\n`).join('')}`;
const ROUTED = 'Feature: F\nScenario: S\nWhen a task with no tier is routed\n';

it('gives every phrase an example that matches it and no other', async () => {
  const { text, passed, failed } = await run(eachAlone(listPhrases()));
  expect(passed + failed).to.equal(listPhrases().length);
  expect(text).to.not.match(
    /No step reads like this|Multiple step definitions|Write this step like so|Cannot read|is not a function/,
  );
});

it('finds a phrase whose word an outline puts together', async () => {
  const outline = `${ROUTED.replace('Scenario', 'Scenario Outline')}Then it go<end> to "atlas"\nExamples:\n| end |\n| es |\n`;
  expect(await run(outline)).to.include({ ok: true, passed: 1 });
});

it('lets no check pass when nothing has happened, but for those of absence', async () => {
  const checks = listPhrases().filter(
    ({ keyword, phrase }) => keyword === 'Then' && !/^((there is )?no|nobody) /.test(phrase),
  );
  expect(await run(eachAlone(checks))).to.include({ passed: 0, failed: checks.length });
});

for (const step of [
  'a worker runs what is due',
  'the agent starts 2 calls at once that could each cost $1.00',
]) {
  it(`does not let an outage pass unused when ${step}`, async () => {
    const listed = 'Given the policy says:\n"""\nmodels: { atlas: {} }\n"""';
    const { text } = await run(
      `Feature: F\nScenario: S\n${listed}\nAnd "atlas" will be down for 1 call\nWhen ${step}\nThen there is no task\n`,
    );
    expect(text).to.contain('A model is still to be down');
  });
}

it('completes a phrase that was left unfinished', async () => {
  expect((await run('Feature: F\nScenario: S\nWhen a worker runs\n')).text).to.contain(
    'a worker runs what is due',
  );
});

it('fails a scenario that checks nothing', async () => {
  expect((await run(ROUTED)).text).to.contain('no Then step');
});

const lost = {
  'a mistyped step keyword': `Feature: F\nScenario: S\nGivn the task includes an image\nWhen a task with no tier is routed\nThen it goes to "atlas"\n`,
  'a mistyped heading': `Feature: F\nScenaro: A\nThen it goes to "wrong"\n${ROUTED.slice(11)}Then it goes to "atlas"\n`,
  'an outline with no rows': `${ROUTED}Then it goes to "atlas"\nScenario Outline: O\nThen it goes to "<x>"\nExamples:\n| x |\n`,
};
for (const [name, text] of Object.entries(lost)) {
  it(`fails a run in which ${name} keeps something from running`, async () => {
    const result = await run(text);
    expect(result).to.include({ ok: false, passed: 1 });
    expect(result.text).to.contain('never ran');
  });
}

it('shows how a step is written when its table is missing', async () => {
  expect((await run(`${ROUTED}Then the summary gives:\n`)).text).to.contain('| most_images | 3 |');
});

it('runs a feature as Windows saves it, under a name that looks like a pattern', async () => {
  const text = `\ufeff${ROUTED}Then it goes to "atlas"\n`.replaceAll('\n', '\r\n');
  expect(await run(Buffer.from(text, 'utf16le'), '[draft] {a,b} (1).feature')).to.include({
    ok: true,
    passed: 1,
  });
});
