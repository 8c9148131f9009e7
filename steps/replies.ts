import { Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { eventsIn } from '../test/server/support/client.js';
import { expectRefusal, expectServedBy, expectStatus } from '../test/server/support/replies.js';
import { lastExchange } from './site.js';

export function eventsOf(world: object) {
  expectStatus(lastExchange(world), 200);
  expect(lastExchange(world).headers['content-type']).to.include('text/event-stream');
  return eventsIn(lastExchange(world).text);
}

const isFinish = ({ data }) =>
  data === '[DONE]' || data.type === 'message_stop' || data.type === 'response.completed';

Then('the status is {int}', function (status) {
  expectStatus(lastExchange(this), status);
});

Then('the reply comes from {string}', function (model) {
  expectServedBy(lastExchange(this), model);
});

Then('the request is refused with {int} {string}', function (status, code) {
  expectRefusal(lastExchange(this), status, code);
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
