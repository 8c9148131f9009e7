import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { Given, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { lastRun, pathOf, writeFile } from './cli-state.js';

const read = (world: object, name: string): string => readFileSync(pathOf(world, name), 'utf8');

Given('a file {string} with:', function (name: string, content: string) {
  writeFile(this, name, `${content}\n`);
});

Given('a file {string} with {string}', function (name: string, content: string) {
  writeFile(this, name, content);
});

Given('a file {string} saved by Windows as UTF-16 with:', function (name: string, content: string) {
  writeFile(this, name, Buffer.from(`\ufeff${content}\n`.replaceAll('\n', '\r\n'), 'utf16le'));
});

Given('a file {string} with a catalog of {int} models', function (name: string, count: number) {
  const entry = { litellm_provider: 'acme', mode: 'chat', input_cost_per_token: 1e-6 };
  const entries = Array.from({ length: count }, (_, index) => [`model-${index}`, entry]);
  writeFile(this, name, JSON.stringify(Object.fromEntries(entries)));
});

Given(
  'in the file {string}, {string} is changed to {string}',
  function (name: string, old: string, changed: string) {
    expect(read(this, name)).to.include(old);
    writeFile(this, name, read(this, name).replace(old, changed));
  },
);

Given('the output is saved as {string}', function (name: string) {
  writeFile(this, name, lastRun(this).stdout);
});

Then('the file {string} exists', function (name: string) {
  expect(existsSync(pathOf(this, name)), name).to.equal(true);
});

Then('nothing exists at {string}', function (name: string) {
  expect(existsSync(pathOf(this, name)), name).to.equal(false);
});

Then('the file {string} contains {string}', function (name: string, part: string) {
  expect(read(this, name)).to.include(part);
});

Then('the file {string} holds exactly:', function (name: string, content: string) {
  expect(read(this, name).trimEnd()).to.equal(content);
});

Then('the folder {string} holds only {string}', function (name: string, entries: string) {
  expect(readdirSync(pathOf(this, name))).to.have.members(entries.split(', '));
});
