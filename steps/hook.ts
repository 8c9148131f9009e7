import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { PassThrough, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { collect } from '../src/engine/collect.js';
import { openHoldpoint } from '../src/index.js';
import { startScriptedProvider } from '../src/testing/scripted/provider.js';
import { run } from './cli.js';
import { lastRun, pathOf, terminalOf } from './cli-state.js';

const PATIENT = { timeout: 120_000 };
const KEY = { name: 'dev', role: 'agent', plan: 'team' } as const;

const hookOf = (world) => (world.hook ??= { options: '', session: 'first', calls: 0 });

/** The library, on the store that the hook and the server use. */
function engineOf(world) {
  const hook = hookOf(world);
  if (!hook.engine) {
    hook.engine = openHoldpoint({ policy: pathOf(world, 'holdpoint.yaml'), env: {} });
    terminalOf(world).cleanups.push(() => hook.engine.close());
  }
  return hook.engine;
}

async function askHook(world, host: string, command: string, more = {}): Promise<void> {
  const hook = hookOf(world);
  terminalOf(world).stdin = JSON.stringify({
    session_id: hook.session,
    hook_event_name: 'PreToolUse',
    cwd: '/app',
    tool_name: 'Bash',
    tool_input: { command },
    tool_use_id: `use_${hook.calls++}`,
    ...more,
  });
  await run(world, `holdpoint hook ${host} ${hook.options}`);
}

const pending = (world) => collect<{ id: string }>(engineOf(world).approvals.list({ status: 'pending' }));

async function answer(world, verdict: string): Promise<void> {
  const [{ id }] = await pending(world);
  expect((await engineOf(world).approvals[verdict](id)).ok).to.equal(true);
}

async function answerDuring(world, verdict: string, work: () => Promise<void>): Promise<void> {
  await pending(world);
  let ended = false;
  const working = work().finally(() => (ended = true));
  while (!ended && (await pending(world)).length === 0) await setTimeout(10);
  if (ended) await working;
  expect(ended, 'it ended without waiting').to.equal(false);
  await answer(world, verdict);
  await working;
}

async function startServer(world): Promise<string> {
  const { serve } = await import('../src/serve.js');
  const { cleanups, env } = terminalOf(world);
  const provider = await startScriptedProvider();
  const policy = pathOf(world, 'holdpoint.yaml');
  const model = (name) =>
    `${name}: { provider: ${name}, tool_calling: true, context_tokens: 9000, max_output_tokens: 100, price: { input: 1, output: 1 } }`;
  const api = (name) => `${name}: { api: ${name}, base_url: '${provider.url}' }`;
  const both = (entry) => `{ ${entry('openai')}, ${entry('anthropic')} }`;
  writeFileSync(policy, `${readFileSync(policy, 'utf8')}\nproviders: ${both(api)}\nmodels: ${both(model)}\n`);
  const log = new Writable({ write: (_chunk, _encoding, done) => done() });
  const server = await serve({ policy, port: 0, log, env: {} });
  cleanups.push(() => server.close().then(() => provider.close()));
  const made = await server.holdpoint.keys.create(KEY);
  env.HOLDPOINT_KEY = made.ok && made.value.key;
  Object.assign(hookOf(world), { provider, url: server.url });
  return server.url;
}

/** Codex's model knows the shell as `exec_command`, and its hook as `Bash`. */
async function callModel(world, host: string, command: string): Promise<void> {
  const hook = hookOf(world);
  const isCodex = host === 'codex';
  const tool = isCodex
    ? { name: 'exec_command', arguments: { cmd: command } }
    : { name: 'Bash', arguments: { command } };
  hook.provider.script({ tools: [tool] });
  const response = await fetch(`${hook.url}/v1/${isCodex ? 'responses' : 'messages'}`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${terminalOf(world).env.HOLDPOINT_KEY}`,
      'content-type': 'application/json',
      [isCodex ? 'session-id' : 'x-claude-code-session-id']: hook.session,
    },
    body: JSON.stringify(
      isCodex
        ? { model: 'openai', input: 'Go.' }
        : { model: 'anthropic', max_tokens: 50, messages: [{ role: 'user', content: 'Go.' }] },
    ),
  });
  const reply = await response.json();
  expect(response.status, JSON.stringify(reply)).to.equal(200);
  hook.call = { command, id: isCodex ? reply.output.at(-1).call_id : reply.content.at(-1).id };
}

Given('the hook has the options {string}', function (options) {
  hookOf(this).options = options;
});

Given(
  /^the hook runs (with no key|through a server|on the server's store)$/,
  PATIENT,
  async function (where) {
    if (where === 'with no key') return;
    const url = await startServer(this);
    if (where === 'through a server') hookOf(this).options = `--server ${url}/v1 --policy unused.yaml`;
  },
);

When('the coding agent starts a new run', function () {
  hookOf(this).session = 'second';
});

When('{word} asks its hook about {string}', PATIENT, function (host, command) {
  return askHook(this, host, command);
});

When('a subagent asks the hook about {string}', PATIENT, function (command) {
  return askHook(this, 'claude-code', command, { agent_id: 'helper' });
});

When('{word} asks its hook about that call', PATIENT, function (host) {
  const { command, id } = hookOf(this).call;
  return askHook(this, host, command, { tool_use_id: id });
});

When(
  '{word} asks its hook about {string}, and an operator answers with {string}',
  PATIENT,
  function (host, command, verdict) {
    return answerDuring(this, verdict, () => askHook(this, host, command));
  },
);

When('the model tells {word} to run {string}', PATIENT, function (host, command) {
  return callModel(this, host, command);
});

When(
  'the model tells {word} to run {string}, and an operator answers with {string}',
  PATIENT,
  function (host, command, verdict) {
    return answerDuring(this, verdict, () => callModel(this, host, command));
  },
);

When('an operator answers the waiting approval with {string}', function (verdict) {
  return answer(this, verdict);
});

When(
  'a shell in another folder runs the hook that connect prints for {string}',
  PATIENT,
  async function (policy) {
    const terminal = terminalOf(this);
    const { runCli } = await import('../src/cli/run.js');
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
    const context = { stdin, stdout, stderr, cwd: terminal.folder, env: {} };
    await runCli(['connect', 'claude-code', '--hook-only', '--policy', policy], context);
    const [{ command }] = JSON.parse(stdout.read()).hooks.PreToolUse[0].hooks;
    const input = JSON.stringify({
      session_id: 's',
      hook_event_name: 'PreToolUse',
      tool_name: 'Read',
      tool_input: {},
    });
    terminal.last = spawnSync(command, { shell: true, cwd: '/', env: terminal.env, input, encoding: 'utf8' });
  },
);

Then('the hook is silent', function () {
  expect(lastRun(this)).to.eql({ status: 0, stdout: '', stderr: '' });
});

Then('the hook answers {string}, mentioning {string}', function (decision, part) {
  const { status, stdout, stderr } = lastRun(this);
  expect(status, stderr).to.equal(0);
  const { permissionDecisionReason, ...rest } = JSON.parse(stdout).hookSpecificOutput;
  expect(rest, permissionDecisionReason).to.eql({
    hookEventName: 'PreToolUse',
    permissionDecision: decision,
  });
  expect(permissionDecisionReason).to.include(part);
});

Then('no approval is waiting', async function () {
  expect(await pending(this)).to.eql([]);
});

Then('the run has made {int} tool call(s)', async function (count) {
  const plan = await engineOf(this).plans.show(`run:dev:${hookOf(this).session}`);
  expect(plan.value.tool_calls).to.equal(count);
});

Then('replaying the store changes nothing', async function () {
  const { changes } = await engineOf(this).replay();
  expect(changes).to.eql([]);
});
