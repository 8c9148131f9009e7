import { it } from 'node:test';
import { expect } from 'chai';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { requestNeeds } from '../../src/index.js';

const later = [
  { role: 'assistant', content: 'A cat.' },
  { role: 'user', content: 'Sure?' },
];
const image = {
  type: 'image',
  source: { type: 'base64', media_type: 'image/png', data: 'A'.repeat(50_000) },
};

const withImages = {
  'OpenAI chat': {
    messages: [{ role: 'user', content: [{ type: 'image_url', image_url: { url: 'data:…' } }] }, ...later],
  },
  'OpenAI responses': {
    input: [{ role: 'user', content: [{ type: 'input_image', image_url: 'data:…' }] }, ...later],
  },
  'an Anthropic tool result': {
    messages: [{ role: 'user', content: [{ type: 'tool_result', content: [image] }] }, ...later],
  },
};
for (const [name, body] of Object.entries(withImages)) {
  it(`finds an image early in the history of ${name}, and does not count it as text`, () => {
    const needs = requestNeeds(body);
    expect(needs).to.include({ vision: true, tool_calling: false });
    expect(needs.length.at_most).to.be.below(200);
  });
}

it("takes no tool's argument or schema for an image", () => {
  const call = { type: 'tool_use', name: 'search', input: { type: 'image' } };
  const needs = requestNeeds({
    tools: [{ name: 'search', type: 'image' }],
    messages: [{ role: 'assistant', content: [call] }],
  });
  expect(needs).to.include({ vision: false, tool_calling: true });
});

it('needs no tool calling for an empty list of tools', () => {
  expect(requestNeeds({ tools: [], messages: later }).tool_calling).to.equal(false);
});

it('counts long text as the tokenizer does, and stops early only above the limit', () => {
  const content = 'The quick brown fox, naïvely, jumps over <|endoftext|> 12345 dogs. '.repeat(900);
  const real = countTokens(content, { disallowedSpecial: new Set() }) + 1;
  const { length } = requestNeeds({ messages: [{ role: 'user', content }] });
  expect(length.count(100)).to.be.within(101, real - 1);
  expect(length.count(real)).to.equal(real);
  expect(length.at_most).to.be.above(real);
});
