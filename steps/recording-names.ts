import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { checkDay, checkSegment, outputOf, refuseNames } from '../src/modules/media/domain/names.js';
import { accept } from '../src/core/refusal.js';
import { tryLease } from '../src/modules/media/lease.js';
import { actionKind, expectRefused, record, resultOf } from '../src/testing/actions.js';
import { contextOf } from './engine.js';
import { scenarioOf } from './world.js';

const NAMING = actionKind('naming', 'When an observer gives the day "20260301"');

const giveNames = (world, names: string[]) =>
  record(scenarioOf(world), NAMING, refuseNames(names) ?? accept(names));

When('an observer gives the day {string}', function (day) {
  record(scenarioOf(this), NAMING, checkDay(day));
});

When('an observer gives the segment {string}', function (segment) {
  record(scenarioOf(this), NAMING, checkSegment(segment));
});

When('an observer gives the file name(s) {string}', function (names) {
  giveNames(this, names.split(' and '));
});

When('an observer gives a file name of {int} times {string}', function (count, letter) {
  giveNames(this, [letter.repeat(count)]);
});

Then('the journal takes it', function () {
  resultOf(scenarioOf(this), NAMING);
});

Then('the journal refuses it', function () {
  expectRefused(scenarioOf(this), NAMING, 'invalid_request');
});

Then('what is learnt from {string} goes to {string}', function (recording, output) {
  expect(outputOf(recording)).to.equal(output);
});

async function claim(world, process: string, path: string) {
  const lease = await tryLease(contextOf(world), path, 600);
  if (lease) scenarioOf(world).cleanups.push(() => lease.release());
  world.claims = { ...world.claims, [process]: lease };
  return lease !== undefined;
}

Given('the {word} process has claimed {string} for 10 minutes', async function (process, path) {
  expect(await claim(this, process, path), 'the claim was granted').to.equal(true);
});

Given('the {word} process has let its claim go', function (process) {
  return this.claims[process].release();
});

Then(/^another process (can|cannot) claim "([^"]+)"$/, async function (verdict, path) {
  expect(await claim(this, 'other', path), 'the claim was granted').to.equal(verdict === 'can');
});

Then(/^the (\w+) process (can|cannot) renew its claim$/, async function (process, verdict) {
  expect(await this.claims[process].renew(), 'the claim was renewed').to.equal(verdict === 'can');
});
