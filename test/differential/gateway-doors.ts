// The gateway, through the vendors' own clients. Each sends its conversation so far, and names no plan or run.
import Anthropic from '@anthropic-ai/sdk';
import { expect } from 'chai';
import OpenAI from 'openai';
import { TOOLS } from './cases.js';

const parameters = { type: 'object' };

/** Each asks the model, and gives its tool calls and what the conversation gains by the reply and their results. */
const APIS = {
  async chat(options, messages, stream) {
    const { completions } = new OpenAI({ ...options, baseURL: `${options.baseURL}/v1` }).chat;
    const tools = TOOLS.map((name) => ({ type: 'function', function: { name, parameters } }));
    const body = { model: 'atlas', messages, tools };
    const reply = await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
    const [{ message }] = reply.choices;
    const calls = message.tool_calls ?? [];
    return {
      calls: calls.map(({ function: call }) => ({ name: call.name, arguments: JSON.parse(call.arguments) })),
      gained: [message, ...calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'Done.' }))],
    };
  },

  async responses(options, input, stream) {
    const { responses } = new OpenAI({ ...options, baseURL: `${options.baseURL}/v1` });
    const body = {
      model: 'atlas',
      input,
      tools: TOOLS.map((name) => ({ type: 'function', name, parameters })),
    };
    const { output } = await (stream ? responses.stream(body).finalResponse() : responses.create(body));
    const calls = output.filter(({ type }) => type === 'function_call');
    return {
      calls: calls.map((call) => ({ name: call.name, arguments: JSON.parse(call.arguments) })),
      gained: [
        ...output,
        ...calls.map(({ call_id }) => ({ type: 'function_call_output', call_id, output: 'Done.' })),
      ],
    };
  },

  async messages(options, messages, stream) {
    const client = new Anthropic(options).messages;
    const tools = TOOLS.map((name) => ({ name, input_schema: parameters }));
    const body = { model: 'sonata', max_tokens: 9, messages, tools };
    const { content } = await (stream ? client.stream(body).finalMessage() : client.create(body));
    const calls = content.filter(({ type }) => type === 'tool_use');
    const results = calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: 'Done.' }));
    return {
      calls: calls.map(({ name, input }) => ({ name, arguments: input })),
      gained: [
        { role: 'assistant', content },
        ...(calls.length > 0 ? [{ role: 'user', content: results }] : []),
      ],
    };
  },
};

const doorOf =
  (ask, stream) =>
  async ({ url, secret, provider }, conversation) => {
    const options = { baseURL: url, apiKey: secret, maxRetries: 0 };
    const history = [];
    async function turn(tools) {
      provider.always({ tools });
      history.push({ role: 'user', content: history.length > 0 ? 'Go on.' : `This is ${conversation}.` });
      let reply;
      try {
        reply = await ask(options, [...history], stream);
      } catch (thrown) {
        if (!thrown.error) throw thrown;
        return thrown.error.error ?? thrown.error;
      }
      expect(reply.calls).to.deep.equal(tools);
      history.push(...reply.gained);
      return undefined;
    }
    // A conversation begins with its first delivered reply, so that one asks for nothing that could be refused.
    expect(await turn([])).to.equal(undefined);
    return turn;
  };

export const GATEWAY_DOORS = Object.fromEntries(
  Object.entries(APIS).flatMap(([name, ask]) => [
    [name, doorOf(ask, false)],
    [`${name}, streamed`, doorOf(ask, true)],
  ]),
);
