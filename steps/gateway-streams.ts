import { Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { eventsIn, wordsIn } from '../test/server/support/client.js';
import { eventually } from '../test/server/support/waiting.js';
import { lastExchange } from './gateway-state.js';

const isFinish = ({ data }) =>
  data === '[DONE]' || data.type === 'message_stop' || data.type === 'response.completed';

function eventsOf(world: object) {
  const { status, headers, text } = lastExchange(world);
  expect(status, text).to.equal(200);
  expect(headers['content-type']).to.include('text/event-stream');
  return eventsIn(text);
}

Then('the stream has begun', function () {
  return eventually(() => expect(eventsOf(this)).not.to.deep.equal([]));
});

Then('the stream soon contains {string}', function (part) {
  return eventually(() => expect(lastExchange(this).text).to.include(part));
});

Then('the stream spells out {string}', function (words) {
  expect(wordsIn(lastExchange(this).text)).to.equal(words);
});

Then('the stream finishes', function () {
  expect(isFinish(eventsOf(this).at(-1)), lastExchange(this).text).to.equal(true);
});

Then('the stream ends in the error {string}, with no finish', function (code) {
  const events = eventsOf(this);
  const { name, data } = events.at(-1);
  const { sent, text } = lastExchange(this);
  expect(data.error?.code ?? data.code, text).to.equal(code);
  if (sent.path !== '/v1/chat/completions') expect([name, data.type]).to.deep.equal(['error', 'error']);
  expect(events.filter(isFinish)).to.deep.equal([]);
  expect(text).not.to.match(/"(finish|stop)_reason": ?"/);
});

Then('the stream has {int} usage chunk(s)', function (count) {
  expect(eventsOf(this).filter(({ data }) => data.usage || data.choices?.length === 0)).to.have.length(count);
});
