import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { eventsIn } from '../test/server/support/client.js';
import { start } from './gateway-requests.js';
import { gatewayOf, lastExchange } from './gateway-state.js';

const USER_AGENTS = {
  'Claude Code': 'claude-cli/2.1.358 (external, sdk-cli)',
  Codex: 'codex_exec/0.177.3',
  opencode: 'opencode/1.19.5',
};
const PACKERS = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };

Given('the client is {string}', function (client) {
  gatewayOf(this).headers['user-agent'] = USER_AGENTS[client] ?? client;
});

Given("the caller sends its key as Azure's api-key", function () {
  const { headers } = gatewayOf(this);
  Object.assign(headers, { 'api-key': headers.authorization?.replace('Bearer ', ''), authorization: null });
});

When('the agent packs {request} with {word}, {int} MiB long', async function (sent, encoding, size) {
  const body = PACKERS[encoding](String(sent.body).padEnd(size * 1024 * 1024));
  await start(this, { ...sent, body, headers: { ...sent.headers, 'content-encoding': encoding } }).ended;
});

Then('the stream ends in a failed response with the code {string}, saying {string}', function (code, words) {
  const { data } = eventsIn(lastExchange(this).text).at(-1);
  expect([data.type, data.response.error.code]).to.deep.equal(['response.failed', code]);
  expect(data.response.error.message).to.include(words);
});

Then('the stream is a whole message of text that says {string}', function (words) {
  const events = eventsIn(lastExchange(this).text).map(({ data }) => data);
  const blocks = events.filter(({ type }) => type === 'content_block_start');
  expect(blocks.map(({ index, content_block }) => [index, content_block.type])).to.deep.equal(
    blocks.map((_, index) => [index, 'text']),
  );
  expect(events.filter(({ type }) => type.startsWith('message_')).map(({ type }) => type)).to.deep.equal([
    'message_start',
    'message_delta',
    'message_stop',
  ]);
  expect(events.at(-2).delta.stop_reason).to.equal('end_turn');
  expect(events.map(({ delta }) => delta?.text ?? '').join('')).to.include(words);
});
