import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startScriptedProvider } from '../../src/testing/scripted/provider.js';
import { startServing } from '../release/serving.js';
import { closing } from '../support/scratch.js';
import { compile } from './compile.js';
import { type Consumer, ROOT } from './consumer.js';

const MANIFEST = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

const TYPED_USE = `
  import * as cucumber from '@cucumber/cucumber';
  import { openHoldpoint, type RouteDecision } from 'holdpoint';
  import { serve } from 'holdpoint/server';
  import { registerSteps } from 'holdpoint/steps';

  const document = { routing: { mode: 'active', tiers: { plan: 'sage' } } };
  const holdpoint = openHoldpoint({ policy: { document }, store: 'memory' });
  const decision: RouteDecision = holdpoint.route({ tier: 'plan' });
  const server = await serve({ policy: { document }, store: 'memory', port: 0 });
  const { status } = await fetch(server.url + '/healthz');
  await server.close();
  export const register = () => registerSteps(cucumber);
  console.log(decision.chosen_model, status, typeof registerSteps);

  // Each of these would compile if its types had been lost.
  export const mistakes = () => [
    // @ts-expect-error
    holdpoint.route({ tier: 3 }),
    // @ts-expect-error
    serve({ port: 'any' }),
    // @ts-expect-error
    registerSteps(cucumber, { policy: 3 }),
  ];`;

/** Node's types are the one development package that a TypeScript project is expected to bring. */
export function install(consumer: Consumer, source: string): void {
  consumer.succeed('npm', ['install', source, `@types/node@${MANIFEST.devDependencies['@types/node']}`]);
}

/** What a new user does first, however the package was installed. The tests build on each other. */
export function itWorksFor(consumer: Consumer): void {
  // Fastify's light-my-request is among our dependencies only to pin it: later versions bring a `cookie` for Node 22.
  it('brought only packages that run on the oldest Node that it supports', () => {
    const oldest = `${MANIFEST.engines.node.replace('>=', '')}.0`;
    const namesIn = (query: string) =>
      JSON.parse(consumer.succeed('npm', ['query', query])).map(({ pkgid }) => pkgid);
    const engine = ':attr(engines, [node])';
    assert.ok(namesIn(engine).includes(`holdpoint@${MANIFEST.version}`));
    assert.deepEqual(namesIn(`${engine}:not(:semver(${oldest}, ${engine}))`), []);
  });

  it('has its changelog', () => {
    const changelog = readFileSync(
      join(consumer.folder, 'node_modules', 'holdpoint', 'CHANGELOG.md'),
      'utf8',
    );
    assert.ok(changelog.includes(`## ${MANIFEST.version}`));
  });

  it('was installed with no compiler on the PATH', () => {
    const look = 'for name in cc gcc g++ c++ clang make python python3 tsc; do command -v $name; done; true';
    assert.equal(consumer.succeed('sh', ['-c', look]), '');
  });

  it('passes holdpoint test after holdpoint init', () => {
    consumer.succeed('npm', ['exec', '--offline', '--no', '--', 'holdpoint', 'init']);
    const { ok, passed } = JSON.parse(consumer.holdpoint('test', '--json'));
    assert.equal(ok, true);
    assert.ok(passed > 0);
  });

  it('has the schema that a new policy points at', () => {
    const [, schema] = /\$schema=(\S+)/.exec(readFileSync(join(consumer.folder, 'holdpoint.yaml'), 'utf8'));
    assert.ok(existsSync(join(consumer.folder, schema)));
  });

  it('says what a looser policy changes, and which scenario it breaks', () => {
    const policy = readFileSync(join(consumer.folder, 'holdpoint.yaml'), 'utf8');
    consumer.write('looser.yaml', policy.replace('args.amount > 100.0', 'args.amount > 9000.0'));
    const { changes, scenarios } = JSON.parse(
      consumer.holdpoint('diff', 'holdpoint.yaml', 'looser.yaml', '--json'),
    );
    assert.deepEqual(
      changes.map(({ path, direction }) => [path, direction]),
      [['tools.rules.large_refunds', 'looser']],
    );
    assert.ok(scenarios.length > 0);
  });

  it("lets a coding agent's small refund through the hook, and has it ask about a large one", () => {
    const hook = (amount: number): string => {
      const call = {
        hook_event_name: 'PreToolUse',
        session_id: 'one',
        tool_name: 'issue_refund',
        tool_input: { amount },
      };
      return consumer.succeed(
        consumer.bin,
        ['hook', 'claude-code'],
        consumer.folder,
        {},
        JSON.stringify(call),
      );
    };
    assert.equal(hook(100), '');
    assert.equal(JSON.parse(hook(101)).hookSpecificOutput.permissionDecision, 'ask');
  });

  it('passes a call to an MCP server, and keeps one from it that needs approval', async (test) => {
    const policy = readFileSync(join(consumer.folder, 'holdpoint.yaml'), 'utf8');
    consumer.write(
      'desk.yaml',
      policy.replace('tool: issue_refund', 'tool: refund').replace('tools.json', 'desk.json'),
    );
    const inputSchema = { properties: { amount: { type: 'number' } } };
    consumer.write('desk.json', JSON.stringify({ tools: [{ name: 'refund', inputSchema }] }));
    copyFileSync(join(ROOT, 'test', 'agents', 'desk-server.mjs'), join(consumer.folder, 'desk.mjs'));
    const client = closing(test, new Client({ name: 'test', version: '1.0.0' }));
    const args = ['mcp', '--policy', 'desk.yaml', '--wait', '0', '--', 'node', 'desk.mjs'];
    await client.connect(
      new StdioClientTransport({ command: consumer.bin, args, cwd: consumer.folder, env: consumer.env }),
    );
    const refund = async (amount: number) =>
      JSON.stringify(await client.callTool({ name: 'refund', arguments: { amount } }));
    assert.match(await refund(101), /needs approval.*"isError":true/);
    assert.match(await refund(100), /"Refunded 100\."/);
  });

  it('serves a guarded call, and keeps its cost in SQLite', async (test) => {
    const provider = closing(test, await startScriptedProvider());
    provider.always({ text: 'Hello.', usage: { input: 1000, output: 100 } });
    const policy = readFileSync(join(consumer.folder, 'holdpoint.yaml'), 'utf8');
    consumer.write('holdpoint.yaml', policy.replace(/base_url: '.*?'/, `base_url: '${provider.url}'`));
    const key = consumer.holdpoint('key', 'create', 'agent', '--role', 'agent', '--plan', 'first').trim();
    const env = { ...consumer.env, OPENAI_API_KEY: 'none' };
    const server = closing(test, await startServing(consumer.bin, { cwd: consumer.folder, env }));

    const ask = (model: string): Promise<Response> =>
      fetch(`${server.url}/v1/chat/completions`, {
        method: 'POST',
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body: JSON.stringify({ model, messages: [{ role: 'user', content: 'Hi.' }], max_tokens: 100 }),
      });
    assert.equal((await (await ask('auto')).json()).choices[0].message.content, 'Hello.');
    assert.equal((await (await ask('titan')).json()).error.code, 'consent_required');
    assert.equal(provider.requests.length, 1);
    assert.equal(await server.close(), 0);
    assert.equal(JSON.parse(consumer.holdpoint('plan', 'show', 'first', '--json')).spent, '0.0045');
  });

  it('type-checks and runs from TypeScript, at all three entry points', () => {
    consumer.write('use.ts', TYPED_USE);
    assert.equal(compile(consumer, 'use.ts'), '');
    assert.equal(consumer.succeed(process.execPath, ['use.js']), 'sage 200 function\n');
  });
}
