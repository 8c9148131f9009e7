import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { readScenarioPolicy } from '../src/testing/scenario-policy.js';
import type { Run } from '../test/support/terminal.js';
import { filled, lastRun, siteOf } from './site.js';
import { scenarioOf } from './world.js';

async function run(world: object, typed: string, asProgram = false): Promise<Run> {
  const site = siteOf(world);
  const command = await filled(world, typed);
  // Cucumber cannot run inside Cucumber, so `holdpoint test` always gets a process of its own.
  const method = asProgram || command.split(' ').includes('test') ? 'runProgram' : 'run';
  site.run = await site.terminal[method](command, site.stdin);
  site.stdin = undefined;
  return site.run;
}

function expectStatus({ status, stdout, stderr }: Run, expected: number): void {
  expect(status, `${stdout}${stderr}`.slice(0, 4000)).to.equal(expected);
}

// From here on the published steps share the commands' policy, store and time of day.
Given('the policy in this folder is in force', function () {
  const { terminal } = siteOf(this);
  const scenario = scenarioOf(this);
  this.storeLocation = terminal.pathOf('.holdpoint/state.db');
  scenario.policy = readScenarioPolicy({ file: terminal.pathOf('holdpoint.yaml') }, scenario.limits, []);
  scenario.clock.time = Date.now();
});

Given('the environment variable {word} is {string}', function (name, value) {
  siteOf(this).terminal.env[name] = value;
});

Given('standard input holds:', function (content) {
  siteOf(this).stdin = content;
});

Given('I have run {string}', async function (command) {
  expectStatus(await run(this, command), 0);
});

When(/^I run "([^"]*)"( as a program)?$/, async function (command, asProgram) {
  await run(this, command, Boolean(asProgram));
});

Then('the exit status is {int}', function (expected) {
  expectStatus(lastRun(this), expected);
});

Then('the terminal gets no control characters', function () {
  const { stdout, stderr } = lastRun(this);
  expect(stdout + stderr).not.to.match(/(?!\n)\p{Cc}/u);
});

Then('the JSON error is {string}, mentioning {string}', function (code, part) {
  const { stdout } = lastRun(this);
  const { ok, error } = JSON.parse(stdout);
  expect([ok, error?.code], stdout).to.deep.equal([false, code]);
  expect(error.message).to.include(part);
});
