import { it } from 'node:test';
import zlib from 'node:zlib';
import { expect } from 'chai';
import { startGateway } from '../billing/exchange.js';

const { zstdCompressSync: pack } = zlib as { zstdCompressSync?: (body: Buffer) => Buffer };

it('reads a body in zstd within the size limit, or says which Node can', async (test) => {
  const { holdpoint } = await startGateway(test, { models: { m: { provider: 'claude' } } });
  const request = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Hello' }] });
  async function count(body: Buffer): Promise<string> {
    const init = { method: 'POST', body, headers: { 'content-encoding': 'zstd' } };
    const reply = await holdpoint.fetch({ plan: 'p' })('http://127.0.0.1/v1/messages/count_tokens', init);
    return `${reply.status} ${await reply.text()}`;
  }
  if (!pack) return void expect(await count(Buffer.from(request))).to.match(/^400 .*Node 22\.15/);
  expect(await count(pack(Buffer.from(request)))).to.match(/^200 .*input_tokens/);
  expect(await count(pack(Buffer.from(request.padEnd(33 * 2 ** 20))))).to.match(/^413 /);
  expect(await count(Buffer.from(request))).to.match(/^400 .*not valid zstd/);
});
