import { type DataTable, Given, Then, When } from '@cucumber/cucumber';
import { run } from './cli.js';
import { terminalOf, writeFile } from './cli-state.js';
import { PROVIDER_KEYS, startGateway } from './gateway-state.js';
import { expectValues } from './json-values.js';
import { scenarioOf } from './world.js';

Given('a file {string} with scripted providers and:', async function (name: string, content: string) {
  const providers = await startGateway(this);
  Object.assign(terminalOf(this).env, PROVIDER_KEYS, { PATH: process.env.PATH });
  writeFile(this, name, `providers: ${JSON.stringify(providers)}\n${content}\n`);
});

When('a worker sends what is due to the providers', function () {
  return scenarioOf(this).driver.worker({ env: PROVIDER_KEYS }).runDue();
});

Then('{string} then gives:', async function (command: string, table: DataTable) {
  expectValues(JSON.parse((await run(this, `${command} --json`)).stdout), table);
});
