import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { jsonHeaders, send } from '../test/server/support/client.js';
import { startServerProgram } from '../test/server/support/program.js';
import { filled, lastRun, pathOf, terminalOf } from './cli-state.js';

Given('the printed key is kept as {word}', function (name) {
  terminalOf(this).placeholders.set(name, JSON.parse(lastRun(this).stdout).key);
});

When('I start {string}', async function (command) {
  const { folder, env, cleanups, placeholders } = terminalOf(this);
  const server = await startServerProgram(command.split(' ').slice(1), folder, env);
  cleanups.push(() => server.close());
  placeholders.set('port', new URL(server.url).port);
  this.server = server;
});

When('the server is sent {word}', async function (signal) {
  this.server.child.kill(signal);
  terminalOf(this).last = { status: await this.server.ended, ...this.server.printed };
});

Then('the server has printed only {string}', function (line) {
  expect(this.server.printed.stdout).to.equal(`${filled(this, line)}\n`);
});

Then('the server answers {string} with {int} to the key {string}', async function (path, expected, key) {
  const headers = jsonHeaders(filled(this, key));
  const { status, text } = await send(this.server.url, { method: 'GET', path, headers }).ended;
  expect(status, text).to.equal(expected);
});

Then('standard error is JSON lines', function () {
  for (const line of lastRun(this).stderr.trimEnd().split('\n')) expect(JSON.parse(line)).to.be.an('object');
});

Then('the keys {string} and {string} are long and differ', function (one, other) {
  expect(filled(this, one)).to.have.length.above(30).and.not.equal(filled(this, other));
});

Then('the key {string} is neither in the output nor in the folder {string}', function (key, name) {
  const folder = pathOf(this, name);
  const files = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'latin1'));
  expect(files).not.to.deep.equal([]);
  expect([lastRun(this).stdout, ...files].join().includes(filled(this, key)), 'found').to.equal(false);
});
