import { it } from 'node:test';
import { expect } from 'chai';
import { checkPolicy } from '../../src/index.js';

const provider = (keys: string): string => `providers: { p: { api: openai, ${keys} } }`;

const FAULTS = [
  [provider('headers: { Authorization: Bearer sk-secret }'), 'error', 'Use api_key_env'],
  [provider('api_key_header: x-pass, headers: { X-Pass: sk-secret }'), 'error', 'Use api_key_env'],
  [provider('headers: { host: elsewhere }'), 'error', 'sets itself'],
  [provider('headers: { x-title: "a\\r\\nb" }'), 'error', 'one line of ASCII'],
  [provider('api_key_header: "api-key:"'), 'error', 'name of a header'],
  ['runs: { headers: [authorization] }', 'error', 'holds a credential'],
  ['models: { a: { aliases: [b] }, b: {} }', 'warning', 'already means the model "b"'],
  ['models: { a: { aliases: [x*] }, b: { aliases: [x*] } }', 'warning', 'already means the model "a"'],
  ['models: { atlas: { fallbacks: [wrenn] }, wren: {} }', 'warning', 'names "wrenn"'],
];

for (const [text, severity, words] of FAULTS) {
  it(`finds the fault in ${text}`, () => {
    const { diagnostics } = checkPolicy({ text });
    expect(diagnostics.map((each) => each.severity)).to.deep.equal([severity]);
    expect(diagnostics[0].message).to.include(words).and.not.include('sk-secret');
  });
}
