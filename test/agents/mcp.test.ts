import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { describe, it } from 'node:test';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { openHoldpoint } from '../../src/index.js';
import { serve } from '../../src/serve.js';
import { until } from '../clients/doors.js';

const BIN = resolve('dist/cli/bin.js');
const DESK = resolve('test/agents/desk-server.mjs');
const reference = (name) => resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const load = createRequire(BIN);
const NODE = process.execPath;
const NEWER = { versionNegotiation: { mode: 'auto' } };

const POLICY = `version: 1
tools:
  rules:
    - { name: large, tool: refund, args: { amount: double }, when: args.amount > 100.0, decision: ask }
    - { name: closing, tool: close_account, decision: ask }
    - { name: no_deleting, tool: 'delete_*', decision: deny }
`;

function site(test, policy = POLICY) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'holdpoint-mcp-')));
  const file = join(folder, 'holdpoint.yaml');
  writeFileSync(file, policy);
  const holdpoint = openHoldpoint({ policy: file, env: {} });
  const closers = [() => rmSync(folder, { recursive: true }), () => holdpoint.close()];
  test.after(async () => {
    for (const close of closers.reverse()) await close();
  });

  async function connect(target, options = {}, env = {}) {
    const capabilities = { elicitation: { form: {} }, sampling: {} };
    const client = new Client({ name: 'test', version: '1.0.0' }, { capabilities, ...options });
    client.setRequestHandler('elicitation/create', () => ({
      action: 'accept',
      content: { sure: true, name: 'A' },
    }));
    client.setRequestHandler('sampling/createMessage', () => ({
      model: 'm',
      role: 'assistant',
      content: { type: 'text', text: 'Sampled.' },
    }));
    closers.push(() => client.close());
    await client.connect(
      target instanceof URL
        ? new StreamableHTTPClientTransport(target)
        : new StdioClientTransport({ command: NODE, args: target, cwd: folder, env, stderr: 'ignore' }),
    );
    return client;
  }
  const pending = () => collect(holdpoint.approvals.list({ status: 'pending' }));
  async function asked() {
    await until(test, async () => (await pending()).length > 0);
    return (await pending())[0].id;
  }
  return { folder, file, holdpoint, closers, connect, pending, asked };
}

const through = (server, ...options) => [BIN, 'mcp', ...options, '--', NODE, ...server];
const textOf = (result) => result.content.map(({ text }) => text).join('');
const call = (client, name, args = {}, options = undefined) =>
  client.callTool({ name, arguments: args }, options);

async function listen({ closers }, handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  return new URL(`http://127.0.0.1:${server.address().port}/mcp`);
}

/** Serves a handler of web requests on loopback. */
function listenWeb(setting, answer) {
  return listen(setting, async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = method === 'POST' ? Readable.toWeb(incoming) : undefined;
    const response = await answer(
      new Request(`http://${headers.host}/mcp`, { method, headers, body, duplex: 'half' }),
    );
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    for await (const chunk of response.body ?? []) outgoing.write(chunk);
    outgoing.end();
  });
}

/** The everything server's own HTTP mode listens on every interface, so its parts are served here. */
async function everythingAtUrl(setting) {
  const { createServer: everything } = await import(
    reference('everything').replace('index.js', 'server/index.js')
  );
  const sdk = createRequire(reference('everything'))('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const { server, cleanup } = everything();
  const transport = new sdk.StreamableHTTPServerTransport({ sessionIdGenerator: () => 'one' });
  await server.connect(transport);
  setting.closers.push(() => cleanup('one'));
  return listen(setting, (request, response) => transport.handleRequest(request, response));
}

async function tourEverything(client) {
  await call(client, 'echo', { message: 'first' });
  const progress = [];
  const onprogress = (step) => progress.push(step);
  const failure = (error) => ({ code: error.code, message: error.message });
  const { resources } = await client.listResources();
  const tour = {
    server: [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()],
    tools: await client.listTools(),
    prompts: await client.listPrompts(),
    prompt: await client.getPrompt({ name: 'simple-prompt' }),
    resources,
    resource: await client.readResource({ uri: resources[0].uri }),
    missing: await client.readResource({ uri: 'demo://nothing' }).catch(failure),
    echo: await call(client, 'echo', { message: 'Héllo 😀\n' }),
    invalid: await call(client, 'get-sum', { a: 'one' }).catch(failure),
    image: await call(client, 'get-tiny-image'),
    structured: await call(client, 'get-structured-content', { location: 'Chicago' }),
    sampled: await call(client, 'trigger-sampling-request', { prompt: 'Go.' }),
    elicited: await call(client, 'trigger-elicitation-request'),
    long: await call(client, 'trigger-long-running-operation', { duration: 1, steps: 2 }, { onprogress }),
    // The client drops progress that arrives together with the result.
    progress: progress[0],
  };
  expect([textOf(tour.sampled).includes('Sampled.'), tour.progress?.progress]).to.eql([true, 1]);
  return tour;
}

describe('holdpoint mcp', { timeout: 600_000, concurrency: 2 }, () => {
  it('leaves the everything server as it is, started as a command', async (test) => {
    const { connect } = site(test);
    const server = [reference('everything'), 'stdio'];
    const [direct, guarded] = await Promise.all(
      [server, through(server)].map(async (target) => tourEverything(await connect(target))),
    );
    expect(guarded).to.eql(direct);
  });

  it('leaves the everything server as it is, reached by URL', async (test) => {
    const setting = site(test);
    const direct = await tourEverything(await setting.connect(await everythingAtUrl(setting), NEWER));
    const upstream = String(await everythingAtUrl(setting));
    expect(await tourEverything(await setting.connect([BIN, 'mcp', '--upstream', upstream], NEWER))).to.eql(
      direct,
    );
  });

  it("keeps the filesystem server from writing .env under the example's policy, and changes nothing else", async (test) => {
    const { connect, folder } = site(
      test,
      readFileSync('examples/coding-agent/holdpoint.yaml', 'utf8').replace('filesystem-tools.json', (name) =>
        realpathSync(`examples/coding-agent/${name}`),
      ),
    );
    const server = [reference('filesystem'), folder];
    const [direct, guarded] = await Promise.all([connect(server), connect(through(server))]);
    const [notes, secrets] = [join(folder, 'notes.txt'), join(folder, '.env')];
    const tour = async (client) => [
      await client.listTools(),
      await call(client, 'write_file', { path: notes, content: 'One.' }),
      await call(client, 'read_text_file', { path: notes }),
      await call(client, 'read_text_file', { path: join(folder, 'absent.txt') }),
    ];
    expect(await tour(guarded)).to.eql(await tour(direct));
    for (const [name, args] of [
      ['write_file', { path: secrets, content: 'A=1' }],
      ['write_file', { path: `${secrets}/.`, content: 'A=1' }],
      ['move_file', { source: notes, destination: secrets }],
    ]) {
      const result = await call(guarded, name, args);
      expect([result.isError, existsSync(secrets)]).to.eql([true, false]);
      expect(textOf(result)).to.include('tools.rules.no_env');
    }
    await call(direct, 'write_file', { path: secrets, content: 'A=1' });
    expect(existsSync(secrets)).to.equal(true);
  });

  for (const [revision, options, reach] of [
    ['2025-11-25', {}, 'command'],
    ['2026-07-28', NEWER, 'command'],
    ['2026-07-28', NEWER, 'URL'],
  ])
    it(`denies, hides and waits in ${revision}, by ${reach}`, async (test) => {
      const setting = site(test);
      const { holdpoint, asked, pending } = setting;
      let target = through([DESK], '--plan', 'desk');
      if (reach === 'URL') {
        const [{ deskServer }, { createMcpHandler }] = [
          await import(DESK),
          await import(load.resolve('@modelcontextprotocol/server').replace(/cjs$/, 'mjs')),
        ];
        const refunds = [];
        const handler = createMcpHandler(() => deskServer(refunds));
        const url = await listenWeb(setting, (request) =>
          request.headers.get('authorization') === 'Bearer t'
            ? handler.fetch(request)
            : new Response(null, { status: 401 }),
        );
        target = [
          BIN,
          'mcp',
          '--plan',
          'desk',
          '--upstream',
          String(url),
          '--header-env',
          'Authorization=TOKEN',
        ];
      }
      const client = await setting.connect(target, options, { TOKEN: 'Bearer t' });
      expect(client.getNegotiatedProtocolVersion()).to.equal(revision);
      expect((await client.listTools()).tools.map(({ name }) => name)).to.eql([
        'refund',
        'locate',
        'close_account',
        'about',
      ]);
      const denied = await call(client, 'delete_all');
      expect([denied.isError, textOf(denied).includes('tools.rules.no_deleting')]).to.eql([true, true]);
      expect(textOf(await call(client, 'locate', { city: 'Zürich' }))).to.equal('Zürich');
      expect(textOf(await call(client, 'refund', { amount: 2 ** 60 }))).to.include(
        'too long to pass on exactly',
      );

      // A call that is cancelled while it waits never runs, and leaves its grant for the next one.
      const leave = new AbortController();
      const abandoned = call(client, 'refund', { amount: 500 }, { signal: leave.signal }).catch(() => 'left');
      const id = await asked();
      leave.abort();
      expect(await abandoned).to.equal('left');
      expect(textOf(await call(client, 'refund', { amount: 5 }))).to.equal('Refunded 5.');
      await holdpoint.approvals.grant(id);
      expect(textOf(await call(client, 'refund', { amount: 500 }))).to.equal('Refunded 5, 500.');

      // The server asks the client something in the middle of this call.
      const closing = call(client, 'close_account');
      await holdpoint.approvals.grant(await asked());
      expect(textOf(await closing)).to.equal('Closed.');
      expect([(await holdpoint.plans.show('desk')).value.tool_calls, await pending()]).to.eql([4, []]);
    });

  it('asks a server, says to call again when the wait is over, and denies once the server is gone', async (test) => {
    const { connect, file, asked, holdpoint, closers } = site(test);
    const log = new Writable({ write: (_chunk, _encoding, done) => done() });
    const server = await serve({ policy: file, port: 0, log, env: {} });
    closers.push(() => server.close());
    const { key } = (await holdpoint.keys.create({ name: 'dev', role: 'agent', plan: 'team' })).value;
    const options = ['--server', server.url, '--wait', '0.2', '--policy', 'unused.yaml'];
    const client = await connect(through([DESK], ...options), {}, { HOLDPOINT_KEY: key, OWN: 'kept' });
    expect((await client.listTools()).tools.map(({ name }) => name)).not.to.include('delete_all');
    const { env } = JSON.parse(textOf(await call(client, 'about')));
    expect([env.OWN, env.HOLDPOINT_KEY]).to.eql(['kept', undefined]);
    expect(textOf(await call(client, 'refund', { amount: 500 }))).to.include('Call it again');
    await holdpoint.approvals.grant(await asked());
    expect(textOf(await call(client, 'refund', { amount: 500 }))).to.equal('Refunded 500.');
    expect((await holdpoint.plans.show('team')).value.tool_calls).to.equal(2);
    await server.close();
    expect(textOf(await call(client, 'refund', { amount: 1 }))).to.include('could not check it');
  });

  it('follows a changed policy, and ends a child that ignores its input and SIGTERM', async (test) => {
    const { connect, file } = site(test);
    const client = await connect(through([DESK, '--stubborn']));
    const { pid } = JSON.parse(textOf(await call(client, 'about')));
    writeFileSync(file, POLICY.replace("'delete_*'", 'about'));
    await until(test, async () => (await call(client, 'about')).isError === true);
    await client.close();
    expect(() => process.kill(pid, 0)).to.throw('ESRCH');
  });

  it('ends a server that was started through a wrapper, as by npx', async (test) => {
    const { connect } = site(test);
    const client = await connect([
      BIN,
      'mcp',
      '--',
      'sh',
      '-c',
      '"$@"; true',
      'sh',
      NODE,
      DESK,
      '--stubborn',
    ]);
    const { pid } = JSON.parse(textOf(await call(client, 'about')));
    await client.close();
    // An orphan that has ended is listed until the system collects it.
    const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout;
    expect(state.trim()).to.match(/^(Z|$)/);
  });

  it('answers with an error when its URL fails, and names a command that cannot start', async (test) => {
    const setting = site(test);
    const url = await listen(setting, (_, response) => response.destroy());
    const error = await setting.connect([BIN, 'mcp', '--upstream', String(url)]).catch((thrown) => thrown);
    expect(error.message).to.include(`The MCP server at ${url.origin} failed`);
    const { status, stderr } = spawnSync(NODE, [BIN, 'mcp', '--', './absent'], {
      cwd: setting.folder,
      encoding: 'utf8',
    });
    expect([status, stderr.includes('could not be started')], stderr).to.eql([2, true]);
  });
});
