// A supervisor starts the server, reads where it listens, and stops it with a signal.
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { test, type TestContext } from 'node:test';
import { expect } from 'chai';
import { jsonHeaders, send } from '../server/support/client.js';
import { startServerProgram } from '../server/support/program.js';
import { closing } from '../support/scratch.js';
import { BIN, Terminal } from '../support/terminal.js';

const newTerminal = () => new Terminal({ 'holdpoint.yaml': 'version: 1' });

async function serve(t: TestContext, ...options: string[]) {
  const terminal = newTerminal();
  const server = closing(t, await startServerProgram(['serve', '--port', '0', ...options], terminal.folder));
  const statusOf = async (path: string, key = 'none') =>
    (await send(server.url, { method: 'GET', path, headers: jsonHeaders(key) }).ended).status;
  return { ...server, terminal, statusOf, port: new URL(server.url).port };
}

for (const [host, ...options] of [['127.0.0.1'], ['localhost', '--host', 'localhost']])
  test(`it says that it listens on ${host}, and nothing more`, async (t) => {
    const { printed, port, statusOf } = await serve(t, ...options);
    expect(printed.stdout).to.equal(`listening on http://${host}:${port}\n`);
    expect(await statusOf('/healthz')).to.equal(200);
  });

test('keys made and revoked at the command line count at once', async (t) => {
  const { terminal, statusOf } = await serve(t);
  const { key } = await terminal.json('holdpoint key create ann --role agent');
  expect(await statusOf('/v1/models', key)).to.equal(200);
  await terminal.json('holdpoint key revoke ann');
  expect(await statusOf('/v1/models', key)).to.equal(401);
});

for (const signal of ['SIGTERM', 'SIGINT'] as const)
  test(`${signal} ends it cleanly`, async (t) => {
    const { child, ended, printed, statusOf } = await serve(t);
    expect(await statusOf('/v1/models')).to.equal(401);
    child.kill(signal);
    expect(await ended).to.equal(0);
    for (const line of printed.stderr.trimEnd().split('\n')) expect(JSON.parse(line)).to.be.an('object');
  });

test('it does not start on a port that is taken', async (t) => {
  const { terminal, port } = await serve(t);
  const { stdout, stderr } = await terminal.runProgram(`holdpoint serve --port ${port}`);
  expect(stderr).to.include('--port');
  expect(stdout).to.equal('');
});

test('it ends if it cannot say where it listens', async () => {
  const readOnly = openSync(BIN, 'r');
  const child = newTerminal().start('holdpoint serve --port 0', ['ignore', readOnly, 'pipe']);
  closeSync(readOnly);
  const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect(child.exitCode).to.equal(3);
  expect(stderr).to.include('The output cannot be written');
});
