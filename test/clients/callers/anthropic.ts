import assert from 'node:assert/strict';
import Anthropic from '@anthropic-ai/sdk';
import type { Connection } from '../doors.js';
import {
  type Caller,
  errorClass,
  type Failure,
  type Heard,
  MAX_TOKENS,
  PARAMETERS,
  PROMPT,
  type Question,
  TOOL_NAMES,
} from './caller.js';

/** This client adds `/v1` by itself. */
export function anthropic({ baseURL, ...connection }: Connection): Anthropic {
  return new Anthropic({ ...connection, baseURL: new URL(baseURL).origin, authToken: null, maxRetries: 0 });
}

function read(error: unknown): Failure {
  assert.ok(error instanceof Anthropic.APIError, `Not the client's own error: ${String(error)}`);
  assert.equal(
    error.constructor.name,
    error.status === 402 ? 'PaymentRequiredError' : errorClass(error.status),
  );
  return {
    message: error.message,
    status: error.status,
    code: error.error?.error?.code,
    approvalId: error.error?.error?.approval_id,
    retryAfter: error.headers?.get('retry-after') ?? undefined,
  };
}

function body({ model, tools }: Question) {
  return {
    model,
    messages: [{ role: 'user' as const, content: PROMPT }],
    max_tokens: MAX_TOKENS,
    tools: tools ? TOOL_NAMES.map((name) => ({ name, input_schema: PARAMETERS })) : undefined,
  };
}

function fromMessage({ content, usage }: Anthropic.Message): Heard {
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    tools: content
      .filter((block) => block.type === 'tool_use')
      .map(({ name, input }) => ({ name, arguments: input })),
    outputTokens: usage.output_tokens,
  };
}

function caller(
  name: string,
  streams: boolean,
  ask: (client: Anthropic, question: Question) => Promise<Heard>,
): Caller {
  return {
    name: `@anthropic-ai/sdk ${name}`,
    api: 'anthropic',
    streams,
    ask: (connection, question) => ask(anthropic(connection), question),
    read,
  };
}

export const ANTHROPIC_CALLERS = [
  caller('messages', false, async (client, question) =>
    fromMessage(await client.messages.create(body(question))),
  ),

  caller('messages, streaming', true, async (client, { signal, onText, ...question }) => {
    const calls: { name: string; json: string }[] = [];
    let [text, outputTokens] = ['', undefined as number | undefined];
    for await (const event of await client.messages.create({ ...body(question), stream: true }, { signal })) {
      if (event.type === 'content_block_start' && event.content_block.type === 'tool_use') {
        calls[event.index] = { name: event.content_block.name, json: '' };
      } else if (event.type === 'content_block_delta' && event.delta.type === 'input_json_delta') {
        calls[event.index].json += event.delta.partial_json;
      } else if (event.type === 'content_block_delta' && event.delta.type === 'text_delta') {
        text += event.delta.text;
        onText?.(event.delta.text);
      } else if (event.type === 'message_delta') {
        outputTokens = event.usage.output_tokens;
      }
    }
    const tools = calls.filter(Boolean).map(({ name, json }) => ({ name, arguments: JSON.parse(json) }));
    return { text, tools, outputTokens };
  }),

  caller('messages, stream helper', true, async (client, { signal, onText, ...question }) => {
    const stream = client.messages.stream(body(question), { signal });
    return fromMessage(await stream.on('text', (delta) => onText?.(delta)).finalMessage());
  }),
];
