import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type DataTable, Given, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { eventually, latch } from '../test/server/support/waiting.js';
import { terminalOf } from './cli-state.js';
import { run } from './cli.js';
import { DESCRIPTION, inSegment, siteOf } from './media-journal-state.js';

const BIN = fileURLToPath(new URL('../dist/cli/bin.js', import.meta.url));

function linesOf(world: object, name: string) {
  const text = readFileSync(inSegment(world, name), 'utf8');
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

Given('the provider will answer with status {int} {int} times', function (status, times) {
  siteOf(this).provider.script(...Array.from({ length: times }, () => ({ status })));
});

Given('a run was killed while it waited for its second answer', async function () {
  const { provider, closers } = siteOf(this);
  const { until, open } = latch();
  provider.script(DESCRIPTION, { pause: { at: 'start', until } });
  const child = spawn(process.execPath, [BIN, 'media', 'process', '--lease', '2'], {
    cwd: terminalOf(this).folder,
    stdio: 'ignore',
  });
  closers.push(open, () => child.kill('SIGKILL'));
  const ended = once(child, 'exit');
  await eventually(() => expect(provider.requests).to.have.length(2));
  child.kill('SIGKILL');
  await ended;
});

Then('{string} records {string} with {string} by {string}', function (name, state, reason_code, handler) {
  const { attempted_at, ...rest } = linesOf(this, name)[0]._processing;
  expect(rest).to.deep.equal({ state, reason_code, handler });
  expect(new Date(attempted_at).toISOString()).to.equal(attempted_at);
});

Then('{string} counts {int} qualifying frame(s)', function (name, count) {
  expect(linesOf(this, name)[0].qualified_count).to.equal(count);
});

Then('{string} has the row {string} from {string}', function (name, text, model) {
  expect(linesOf(this, name)[1]).to.include({ text, model });
});

Then('the segment holds only {string}', function (names) {
  expect(readdirSync(inSegment(this, ''))).to.have.members(names.split(', '));
});

Then('the provider got {int} requests in all', function (count) {
  expect(siteOf(this).provider.requests).to.have.length(count);
});

Then('the model was shown an image, with a limit on its answer', function () {
  const { text, body } = siteOf(this).provider.requests.at(-1);
  expect(text).to.include('data:image/png;base64,iVBOR');
  expect(body).to.include({ max_completion_tokens: 1024 });
});

Then('a worker sends {string} a prompt with:', async function (model, parts: DataTable) {
  expect((await run(this, 'holdpoint worker --drain')).status).to.equal(0);
  const { body, text } = siteOf(this).provider.requests.at(-1);
  expect(body).to.include({ model });
  for (const [part] of parts.raw()) expect(text).to.include(part);
});
