import { expect } from 'chai';
import type { Exchange } from './client.js';

export function expectStatus({ status, text }: Exchange, expected: number): void {
  expect(status, text.slice(0, 2000)).to.equal(expected);
}

export function expectServedBy(exchange: Exchange, model: string): void {
  expectStatus(exchange, 200);
  expect(exchange.headers['x-holdpoint-model']).to.equal(model);
}

/** Checks that a refusal has the shape of the API that was called, and gives its message. */
export function expectRefusal(exchange: Exchange, status: number, code: string): string {
  expectStatus(exchange, status);
  const { sent, headers, text } = exchange;
  const { type, error } = JSON.parse(text);
  expect(headers['content-type']).to.include('application/json');
  expect(error.code, text).to.equal(code);
  expect(error.message, 'error.message').to.be.a('string').and.not.equal('');
  expect(error.type, 'error.type').to.be.a('string');
  expect(type, "the mark of Anthropic's shape").to.equal(sent.path === '/v1/messages' ? 'error' : undefined);
  return error.message;
}
