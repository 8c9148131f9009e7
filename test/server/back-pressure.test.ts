import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { jsonHeaders } from './support/client.js';
import { requestFor } from './support/requests.js';
import { newSite } from './support/site.js';

const EVENT = `data: {"choices":[{"index":0,"delta":{"content":"${'x'.repeat(64 * 1024)}"}}]}\n\n`;
const LAST = 'data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n';
// 128 MiB, which is far more than the sockets on the way can buffer.
const EVENTS = 2048;
// Each answer shows that the server has had the chance to read more.
const QUIET_ROUNDS = 200;

it('reads from the provider no faster than its client reads', async (test) => {
  let written = 0;
  function* events() {
    for (; written < EVENTS; written++) yield EVENT;
    yield LAST;
  }
  const firehose = createServer((incoming, response) => {
    incoming.resume();
    Readable.from(events()).pipe(response.writeHead(200, { 'content-type': 'text/event-stream' }));
  });
  await once(firehose.listen(0, '127.0.0.1'), 'listening');
  test.after(() => firehose.close().closeAllConnections());
  const base_url = `http://127.0.0.1:${(firehose.address() as AddressInfo).port}/v1`;
  const more = { providers: { main: { api: 'openai', base_url } }, models: { atlas: { provider: 'main' } } };
  const { serve, key } = await newSite(test, { more });
  const server = await serve();

  const { path, body } = requestFor('chat', 'atlas', { stream: true });
  const outgoing = request(server.url, { method: 'POST', path, headers: jsonHeaders(key), agent: false });
  const [unread] = (await once(outgoing.end(body), 'response')) as [IncomingMessage];
  for (let quiet = 0; quiet < QUIET_ROUNDS;) {
    const before = written;
    await server.call({ method: 'GET', path: '/healthz' }).ended;
    quiet = written === before ? quiet + 1 : 0;
  }
  expect(written).to.be.within(1, EVENTS / 2);

  let bytes = 0;
  for await (const chunk of unread) bytes += chunk.length;
  expect(bytes).to.equal(EVENTS * EVENT.length + LAST.length);
});
