import { Given, When } from '@cucumber/cucumber';
import { run } from './cli.js';
import { pathOf, terminalOf } from './cli-state.js';

Given('an agent has asked to {string} with the note {string}', async function (name, note) {
  const { openHoldpoint } = await import('../src/index.js');
  const engine = openHoldpoint({ policy: pathOf(this, 'holdpoint.yaml'), env: {} });
  const calls = [{ name, arguments: { note: JSON.parse(`"${note}"`) } }];
  this.approvalId = (await engine.checkTools({ plan: 'ticket', calls })).error.approval_id;
  await engine.close();
});

When('I answer that request with {string}', async function (command) {
  await run(this, command.replace('ID', this.approvalId));
});

Given('a call that could cost {holdpoint-money} never said what it used', async function (worst_case) {
  const { openHoldpoint } = await import('../src/index.js');
  const engine = openHoldpoint({ policy: pathOf(this, 'holdpoint.yaml'), env: {} });
  await engine.call({ plan: 'ticket', model: 'atlas', worst_case }, ({ hold_id }) => {
    terminalOf(this).placeholders.set('hold', hold_id);
  });
  await engine.close();
});
