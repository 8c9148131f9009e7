import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { checkPolicy } from '../../../src/index.js';
import { NOT_RUN } from './not-run.js';
import { type Block, BLOCKS } from './pages.js';
import { openProject, type Project } from './project.js';
import { type Sample, SAMPLES } from './samples.js';

const OUTPUT = ['', 'text'];

const entryFor = <T>(list: Record<string, T>, { name }: Block): T | undefined =>
  Object.entries(list).find(([start]) => name.startsWith(start))?.[1];

async function runSample(project: Project, { language, code }: Block, sample: Sample): Promise<void> {
  const prepared = String((await sample.given?.(project, code)) ?? code);
  if (language === 'js') project.write('sample.js', prepared);
  const commands = { js: 'node sample.js', console: prepared.match(/(?<=^\$ ).*/gm)?.join('\n') };
  const printed = await project.sh(`${commands[language] ?? prepared}\n${sample.afterwards ?? ''}`);
  assert.match(printed, sample.prints);
  if (language === 'console') assert.equal(printed, code.replace(/^\$ .*\n/gm, ''));
}

async function runScenario({ write, sh }: Project, { code }: Block): Promise<void> {
  write('features/sample.feature', /^Feature:/m.test(code) ? code : `Feature: Sample\n${code}`);
  await sh('holdpoint test');
}

function checkYaml({ code }: Block): void {
  const faults = checkPolicy({ text: code }).diagnostics.filter(({ severity }) => severity !== 'warning');
  assert.deepEqual(faults, []);
}

function checkJson({ code }: Block): void {
  // Each line of JSON Lines starts a document.
  for (const document of code.split(/^(?=\{)/m)) JSON.parse(document);
}

describe("the manual's samples", { concurrency: 2 }, () => {
  for (const block of BLOCKS) {
    if (OUTPUT.includes(block.language) || entryFor(NOT_RUN, block)) continue;
    const sample = entryFor(SAMPLES, block);
    it(block.name.split('\n')[0], { skip: sample?.skip }, async (test) => {
      if (sample) return runSample(await openProject(test), block, sample);
      if (block.language === 'gherkin') return runScenario(await openProject(test), block);
      if (block.language === 'yaml') return checkYaml(block);
      if (block.language === 'json') return checkJson(block);
      assert.fail('Say how to run this block in samples.ts, or why it cannot be run in not-run.ts.');
    });
  }

  it('lists no block that is gone', () => {
    const listed = Object.keys({ ...SAMPLES, ...NOT_RUN });
    assert.deepEqual(
      listed.filter((start) => !BLOCKS.some(({ name }) => name.startsWith(start))),
      [],
    );
  });
});
