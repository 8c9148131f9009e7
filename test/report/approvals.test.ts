import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { scratchFolder } from '../support/scratch.js';
import { runScenarios } from '../testing/run.js';

async function pageOf(steps) {
  const report = join(scratchFolder(), 'report.html');
  await runScenarios('guardrails: { required_confirmations: [pay] }', `Scenario: S\n${steps}`, { report });
  return readFileSync(report, 'utf8');
}

for (const answer of ['grants', 'tries to grant', 'denies']) {
  it(`says that the tool was allowed when an operator ${answer} a request that was never made`, async () => {
    const page = await pageOf(
      `Given the agent uses the tool "search"\nWhen an operator ${answer} the request\nThen the tool call is allowed`,
    );
    expect(page).to.contain('the tool call was allowed').and.not.contain('nothing to go on');
  });
}

it('says that the tool was allowed when it should have waited', async () => {
  const page = await pageOf('When the agent uses the tool "search"\nThen the tool call waits for approval');
  expect(page).to.contain('should have waited for approval, but it was allowed');
});

it('gives no command for an approval of the run, in an answer or in a failure', async () => {
  const page = await pageOf('When the agent uses the tool "pay"\nThen the tool call is allowed');
  expect(page).to.contain('Needs approval').and.contain('It was refused with');
  expect(page).to.not.contain('approval grant').and.not.contain('has run');
});
