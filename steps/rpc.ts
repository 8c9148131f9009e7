import { Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { filled, terminalOf } from './cli-state.js';
import { replyOf } from './gateway-replies.js';
import { post } from './gateway-requests.js';
import { fieldsIn, lastExchange } from './gateway-state.js';
import { expectValues } from './json-values.js';

/** Later steps can write `<session>`, `<cursor>` and `<approval>` for the latest ids that came back. */
async function callMethod(world: object, method: string, typed: string): Promise<void> {
  const params = fieldsIn(filled(world, typed));
  await post(world, '/rpc', JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
  const { result, error } = replyOf(world);
  const { placeholders } = terminalOf(world);
  if (result?.session_id) placeholders.set('session', result.session_id);
  if (result?.next_cursor) placeholders.set('cursor', result.next_cursor);
  if (error?.data?.approval_id) placeholders.set('approval', error.data.approval_id);
}

/** The one response, which has either a result or an error and nothing more. */
function responseOf(world: object, member: 'result' | 'error') {
  const { status, text } = lastExchange(world);
  expect(status, text).to.equal(200);
  const response = replyOf(world);
  expect(response, text).to.have.all.keys('jsonrpc', 'id', member);
  expect(response.jsonrpc).to.equal('2.0');
  return response[member];
}

Given('the caller has called {word} with {string}', async function (method, typed) {
  await callMethod(this, method, typed);
  responseOf(this, 'result');
});

When('the caller calls {word} with {string}', function (method, typed) {
  return callMethod(this, method, typed);
});

Then('the result has:', function (table) {
  expectValues(responseOf(this, 'result'), table);
});

Then('there is a result', function () {
  responseOf(this, 'result');
});

Then('the method is refused with {string}', function (code) {
  const error = responseOf(this, 'error');
  expect([error.code, error.data?.code], error.message).to.deep.equal([-32000, code]);
  expect(error.data.message).to.be.a('string');
});

Then(/^the response is the error (-\d+) for the id (.+)$/, function (code, id) {
  const error = responseOf(this, 'error');
  expect([error.code, replyOf(this).id], error.message).to.deep.equal([Number(code), JSON.parse(id)]);
  expect(error.message).to.be.a('string');
});

Then('the batch is answered, in any order, with:', function (table) {
  const rows = replyOf(this).map(({ jsonrpc, id, error }) => {
    expect(jsonrpc).to.equal('2.0');
    return { id: JSON.stringify(id), outcome: String(error?.code ?? 'result') };
  });
  expect(rows).to.have.deep.members(table.hashes());
});
