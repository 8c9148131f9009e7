import { PassThrough } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { runScenarios } from './run.js';

const POLICY = 'models: { atlas: { vision: false } }\nrouting: { tiers: { look: atlas } }';

async function run(steps) {
  const output = new PassThrough();
  const result = await runScenarios(POLICY, `Scenario: S\n${steps}`, { output });
  return { ...result, text: String(output.read()) };
}

const BLOCKED = 'When a "look" task is routed\nThen it is blocked';

it('adds to a tier that is written as its model alone', async () => {
  const steps = `Given the "look" tier requires "Vision"\n${BLOCKED}\nAnd the reason mentions '"atlas" lacks vision'`;
  expect(await run(steps)).to.include({ passed: 1, failed: 0 });
});

const slips = {
  'the "look" tier requires "visoin"': 'Did you mean vision?',
  'the "lok" tier requires "vision"': 'Did you mean look?',
  'the "look" tier is spoilt by the setting "mode: shadow"': 'is not spoilt',
  '"atlsa" costs $1 in and $2 out per million tokens': 'Did you mean atlas?',
  '"atlas" costs $1 in and $2,000 out per million tokens': 'unit mistake',
  'these models:\n| model | visoin |\n| atlas | yes |': 'Did you mean vision?',
  'these models:\n| model | vision |\n| atlas | perhaps |': 'true or false',
  'these models:\n| model | vision | Vision |\n| atlas | yes | no |': 'is there twice',
  'these models:\n| vision |\n| yes |': 'needs its "model"',
  'these models:\n| model | vision |': 'only its heading',
  'these tiers:\n| tier | least window |\n| look | large |': 'min_context_tokens',
  'the metadata was loaded into the plan "monday"': 'Given metadata with these guardrails:',
};
for (const [step, words] of Object.entries(slips)) {
  it(`fails on the slip in: ${step.replaceAll('\n', ' ')}`, async () => {
    const { failed, text } = await run(`Given ${step}\n${BLOCKED}`);
    expect(failed).to.equal(1);
    expect(text).to.contain(words);
  });
}
