import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type DataTable, Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { succeeded } from '../src/testing/expect.js';
import { eventually } from '../test/server/support/waiting.js';
import { joined, silence, speech } from '../test/support/recordings.js';
import { lastRun, terminalOf } from './cli-state.js';
import { run } from './cli.js';
import {
  DAY,
  DESCRIPTION,
  engineOf,
  inSegment,
  journalOf,
  place,
  recordingOf,
  SEGMENT,
  snapshot,
} from './media-journal-state.js';

const BIN = fileURLToPath(new URL('../dist/cli/bin.js', import.meta.url));
const USAGE = { input: 10, output: 1000 };
const cutOff = {
  choices: [{ message: { content: DESCRIPTION }, finish_reason: 'length' }],
  usage: { prompt_tokens: 10, completion_tokens: 1000 },
};
const ANSWERS = {
  well: { text: DESCRIPTION },
  'in prose': { text: 'An editor is open.' },
  'in another shape': { text: '{"summary": "An editor is open."}' },
  'with no words': { text: '{"description": " "}' },
  'up to its token limit': { raw: JSON.stringify(cutOff) },
  'with a web page': { raw: '<html>Hello</html>' },
  'in a code fence': { text: `Here it is:\n\`\`\`json\n${DESCRIPTION}\n\`\`\`` },
  'with further keys': { text: '{"description": "An editor is open.", "apps": ["vim"]}' },
  'that it is down': { status: 503 },
  'that the key is wrong': { status: 401 },
};

function linesOf(world: object, name: string) {
  const text = readFileSync(inSegment(world, name), 'utf8');
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const statusOf = async (world: object) => succeeded(await engineOf(world).media.status(DAY));
const tasksOf = async (world: object) => JSON.parse((await run(world, 'holdpoint task list --json')).stdout);
const planOf = async (world: object, file: string) =>
  succeeded(await engineOf(world).plans.show(`media:${DAY}/${SEGMENT}/${file}`));

async function processDay(world: object, flags = ''): Promise<void> {
  const journal = journalOf(world);
  journal.before = { files: snapshot(world), requests: journal.provider.requests.length };
  await run(world, `holdpoint media process ${DAY} ${flags}`);
}

Given(/^the segment (?:has|gains) "([^"]+)" with (.+)$/, function (name, content) {
  place(inSegment(this, name), recordingOf(content, name));
});

Given('the segment has {string}, six minutes long, with speech at both ends', function (name) {
  const words = speech('The meeting has moved to Friday.');
  place(inSegment(this, name), readFileSync(joined(words, silence(356), words)));
});

Given('the segment has an unreadable {string}', function (name) {
  place(inSegment(this, name), '{"_processing": {"state": "anal');
});

Given(/^"(\w+)" will answer ([a-z ]+?)(?: (\d+) times)?$/, function (model, how, times) {
  expect(ANSWERS).to.have.property(how);
  for (let count = 0; count < (times ?? 1); count++)
    journalOf(this).provider.script({ model, usage: USAGE, ...ANSWERS[how] });
});

Given('the observer {string} has the budget {string}', async function (name, budget) {
  succeeded(await engineOf(this).keys.create({ name, role: 'observer', budget }));
});

Given('ffmpeg cannot be found', function () {
  terminalOf(this).env.PATH = terminalOf(this).folder;
});

Given('a run was killed while it waited for its second answer', async function () {
  const { provider, pause, closers } = journalOf(this);
  provider.script({ text: DESCRIPTION, usage: USAGE }, { pause: { at: 'start', until: pause.until } });
  const child = spawn(process.execPath, [BIN, 'media', 'process', '--lease', '2'], {
    cwd: terminalOf(this).folder,
    stdio: 'ignore',
  });
  closers.push(() => child.kill('SIGKILL'));
  const ended = once(child, 'exit');
  await eventually(() => expect(provider.requests).to.have.length(2));
  child.kill('SIGKILL');
  await ended;
});

When(/^the day (?:is|was) processed(?: again)?$/, function () {
  return processDay(this);
});

When('the day is processed with --redo', function () {
  return processDay(this, '--redo');
});

When('the day is processed {int} hour(s) later', async function (hours) {
  const { openHoldpoint } = await import('../src/index.js');
  const clock = { now: () => Date.now() + hours * 3_600_000 };
  const later = openHoldpoint({ policy: `${terminalOf(this).folder}/holdpoint.yaml`, env: {}, clock });
  succeeded(await later.media.process(DAY).finally(() => later.close()));
});

When('two runs process the day at once', async function () {
  const { provider, pause } = journalOf(this);
  provider.script({ text: DESCRIPTION, usage: USAGE, pause: { at: 'start', until: pause.until } });
  const first = run(this, 'holdpoint media process');
  await eventually(() => expect(provider.requests).to.have.length(1));
  const onProgress = (text: string) => text.includes('waiting') && pause.open();
  succeeded(
    await engineOf(this)
      .media.process(DAY, { onProgress })
      .finally(() => pause.open()),
  );
  expect((await first).status).to.equal(0);
});

Then('the run succeeds', function () {
  expect(lastRun(this).status, lastRun(this).stderr).to.equal(0);
});

Then(/^the run (fails|reports an outage), saying "(.*)"$/, function (how, part) {
  const { status, stderr } = lastRun(this);
  expect(stderr).to.include(part);
  expect(status).to.equal(how === 'fails' ? 1 : 3);
});

Then('{string} records {string} with {string} by {string}', function (name, state, reason_code, handler) {
  const { attempted_at, ...rest } = linesOf(this, name)[0]._processing;
  expect(rest).to.deep.equal({ state, reason_code, handler });
  expect(new Date(attempted_at).toISOString()).to.equal(attempted_at);
});

Then('{string} counts {int} qualifying frame(s)', function (name, count) {
  expect(linesOf(this, name)[0].qualified_count).to.equal(count);
});

Then(/^"([^"]+)" is (not )?marked as partial$/, function (name, not) {
  expect(linesOf(this, name)[0].partial).to.equal(not ? undefined : true);
});

Then('{string} has {int} row(s)', function (name, count) {
  const indexes = linesOf(this, name)
    .slice(1)
    .map(({ index }) => index);
  expect([indexes.length, new Set(indexes).size]).to.deep.equal([count, count]);
});

Then('{string} has the row {string} from {string}', function (name, text, model) {
  expect(linesOf(this, name)[1]).to.include({ text, model });
});

Then('no row of {string} is longer than {int} seconds', function (name, most) {
  for (const { seconds } of linesOf(this, name).slice(1)) expect(seconds).to.be.within(0.1, most);
});

Then('the segment holds only {string}', function (names) {
  expect(readdirSync(inSegment(this, ''))).to.have.members(names.split(', '));
});

Then('the models were asked {int} time(s) in all', function (count) {
  expect(journalOf(this).provider.requests).to.have.length(count);
});

Then('the model was shown an image, with a limit on its answer', function () {
  const [{ text, body }] = journalOf(this).provider.requests;
  expect(text).to.include('data:image/png;base64,iVBOR');
  expect(body).to.include({ max_completion_tokens: 1024 });
});

Then('that run asked no model and changed nothing in the journal', function () {
  const { provider, before } = journalOf(this);
  expect({ files: snapshot(this), requests: provider.requests.length }).to.deep.equal(before);
});

Then(
  /^the plan of "([^"]+)" has taken (\d+) steps? and spent \$([\d.]+)$/,
  async function (file, steps, spent) {
    expect(await planOf(this, file)).to.include({ steps: Number(steps), spent: String(spent), held: '0.00' });
    expect((await run(this, 'holdpoint audit verify')).status).to.equal(0);
  },
);

Then("the segment's status is {string}", async function (expected) {
  const kinds = Object.fromEntries(expected.split(', ').map((pair) => pair.split('=')));
  expect((await statusOf(this)).segments).to.deep.equal({ [SEGMENT]: kinds });
});

Then('nothing blocks the day', async function () {
  expect((await statusOf(this)).blockers).to.deep.equal([]);
});

Then('the day is blocked by {string}', async function (detail) {
  expect((await statusOf(this)).blockers).to.deep.equal([
    { segment: SEGMENT, dimension: 'not_sensed', detail },
  ]);
});

Then(/^the day lists only "([^"]+)" as (failed|empty|partial)$/, async function (file, list) {
  expect((await statusOf(this))[list].map((each) => each.file)).to.deep.equal([file]);
});

Then('{int} follow-up task(s) was/were queued', async function (count) {
  expect(await tasksOf(this)).to.have.length(count);
});

Then('a worker sends {string} a prompt with:', async function (model, parts: DataTable) {
  expect((await run(this, 'holdpoint worker --drain')).status).to.equal(0);
  const { body, text } = journalOf(this).provider.requests.at(-1);
  expect(body).to.include({ model });
  for (const [part] of parts.raw()) expect(text).to.include(part);
});
