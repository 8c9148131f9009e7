// What a command prints, when a pipe, another command or a bug is involved.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { expect } from 'chai';
import { Terminal } from '../support/terminal.js';
import { answersWith, startWebServer } from '../support/web-server.js';
import { faultyInput } from './faulty-input.js';

test("the version is the package's", async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  expect((await new Terminal().runProgram('holdpoint --version')).stdout).to.equal(`${version}\n`);
});

describe('a bug', () => {
  test('is status 3, with no stack trace', async () => {
    const { status, stderr } = await new Terminal().run('holdpoint plan load p1 -', faultyInput());
    expect(status).to.equal(3);
    expect(stderr).to.include('HOLDPOINT_DEBUG=1').and.not.include('    at ');
  });

  test('has its trace on request, in JSON too', async () => {
    const terminal = new Terminal();
    terminal.env.HOLDPOINT_DEBUG = '1';
    const answer = JSON.parse((await terminal.run('holdpoint plan load p1 - --json', faultyInput())).stdout);
    expect(answer).to.nested.include({ ok: false, 'error.code': 'internal_error' });
    expect(answer.error.message).to.include('    at ');
  });
});

describe('a long document in a pipe', () => {
  const entry = { litellm_provider: 'acme', mode: 'chat', input_cost_per_token: 1e-6 };
  const catalog = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`model-${index}`, entry]));
  const files = { 'holdpoint.yaml': 'catalogs: [prices.json]', 'prices.json': JSON.stringify(catalog) };

  test('arrives whole', async () => {
    const { stdout } = await new Terminal(files).runProgram('holdpoint models list --json');
    expect(JSON.parse(stdout)).to.have.length(3000);
  });

  test('may be left unread', async () => {
    const child = new Terminal(files).start('holdpoint models list --json');
    child.stdout.once('data', () => child.stdout.destroy());
    const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect([child.exitCode, stderr]).to.deep.equal([0, '']);
  });
});

describe('what one command prints, another reads', () => {
  const entry = {
    timestamp: '2026-03-01T09:00:00Z',
    event_type: 'step',
    result: 'allowed',
    reason: '1 of 10',
  };
  const plan = {
    guardrails: { max_cost: 2.5 },
    counters: { spent: '0.75' },
    audit_trail: { entries: [entry] },
  };

  async function withOutputOf(command: string) {
    const terminal = new Terminal({ 'plan.json': JSON.stringify(plan) });
    await terminal.json('holdpoint plan load p1 plan.json');
    const { status, stdout } = await terminal.run(command);
    expect(status).to.equal(0);
    terminal.write('saved.json', stdout);
    return terminal;
  }

  test('an export is JSON even without --json, and loads into another store', async () => {
    const terminal = await withOutputOf('holdpoint plan export p1');
    expect(await terminal.json('holdpoint plan load p1 saved.json --store other.db')).to.nested.include({
      'guardrails.max_cost': '2.50',
      'counters.spent': '0.75',
      'audit_trail.entries.0.reason': '1 of 10',
    });
  });

  test('audit heads still verify after more has happened', async () => {
    const terminal = await withOutputOf('holdpoint audit heads');
    await terminal.json('holdpoint plan stop p1');
    const verdict = await terminal.json('holdpoint audit verify --heads saved.json');
    expect(verdict).to.deep.equal({ ok: true, entries: 3, faults: [] });
  });
});

test('a key is random, and is neither listed nor stored', async () => {
  const terminal = new Terminal({ 'holdpoint.yaml': 'version: 1' });
  const ann = await terminal.json('holdpoint key create ann --role agent');
  const bob = await terminal.json('holdpoint key create bob --role agent');
  expect(ann.key).to.have.length.above(30).and.not.equal(bob.key);
  const stored = readdirSync(terminal.pathOf('.holdpoint')).map((file) =>
    terminal.read(`.holdpoint/${file}`),
  );
  const { stdout } = await terminal.run('holdpoint key list --json');
  for (const place of [stored.join(), stdout])
    expect([place.includes('ann'), place.includes(ann.key)]).to.eql([true, false]);
});

test("a test run uploads no report, whatever Cucumber's variables say", async (t) => {
  const { url, requests } = await startWebServer(t, answersWith(500));
  const terminal = new Terminal();
  await terminal.json('holdpoint init');
  Object.assign(terminal.env, {
    CUCUMBER_PUBLISH_URL: `${url}/reports`,
    CUCUMBER_PUBLISH_ENABLED: 'true',
    CUCUMBER_PUBLISH_TOKEN: '00000000-0000-4000-8000-000000000000',
  });
  expect((await terminal.runProgram('holdpoint test')).status).to.equal(0);
  expect(requests).to.deep.equal([]);
});
