import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Given, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { terminalOf } from './cli-state.js';

const requests = new WeakMap<object, string[]>();

/** Starts a server on loopback, which later steps name as `<server>`. */
async function serve(world: object, answer: (response: ServerResponse) => void): Promise<Server> {
  const seen: string[] = [];
  requests.set(world, seen);
  const server = createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { placeholders, cleanups } = terminalOf(world);
  placeholders.set('server', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  cleanups.push(() => server.close().closeAllConnections());
  return server;
}

Given('a web server that answers:', async function (body: string) {
  await serve(this, (response) => response.end(body));
});

Given('a web server that answers with status {int}', async function (status: number) {
  await serve(this, (response) => response.writeHead(status).end());
});

Given('a web server that stalls halfway', async function () {
  await serve(this, (response) => response.write('{'));
});

Given('a web server that hangs up halfway', async function () {
  await serve(this, (response) => response.write('{', () => response.destroy()));
});

Given('a web server that hangs up at once', async function () {
  await serve(this, (response) => response.destroy());
});

Then('the web server was never called', function () {
  expect(requests.get(this)).to.deep.equal([]);
});
