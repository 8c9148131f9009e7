import assert from 'node:assert/strict';
import OpenAI from 'openai';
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

export function openai(connection: Connection): OpenAI {
  return new OpenAI({ ...connection, maxRetries: 0 });
}

export function readOpenaiError(error: unknown): Failure {
  assert.ok(error instanceof OpenAI.APIError, `Not the client's own error: ${String(error)}`);
  assert.equal(error.constructor.name, errorClass(error.status));
  return {
    message: error.message,
    status: error.status,
    code: error.code ?? undefined,
    approvalId: error.error?.approval_id,
    retryAfter: error.headers?.get('retry-after') ?? undefined,
  };
}

function chatBody({ model, tools }: Question) {
  const offered = TOOL_NAMES.map((name) => ({
    type: 'function' as const,
    function: { name, parameters: PARAMETERS },
  }));
  return {
    model,
    messages: [{ role: 'user' as const, content: PROMPT }],
    max_completion_tokens: MAX_TOKENS,
    tools: tools ? offered : undefined,
  };
}

function responsesBody({ model, tools }: Question) {
  const offered = TOOL_NAMES.map((name) => ({
    type: 'function' as const,
    name,
    parameters: PARAMETERS,
    strict: false,
  }));
  return { model, input: PROMPT, max_output_tokens: MAX_TOKENS, tools: tools ? offered : undefined };
}

function parsed({ name, arguments: json }: { name: string; arguments: string }): Heard['tools'][number] {
  return { name, arguments: JSON.parse(json) };
}

function fromCompletion({ choices: [{ message }], usage }: OpenAI.ChatCompletion): Heard {
  const calls = (message.tool_calls ?? []).filter((call) => call.type === 'function');
  return {
    text: message.content ?? '',
    tools: calls.map((call) => parsed(call.function)),
    outputTokens: usage?.completion_tokens,
  };
}

function fromResponse({ output_text, output, usage }: OpenAI.Responses.Response): Heard {
  const calls = output.filter((item) => item.type === 'function_call');
  return { text: output_text, tools: calls.map(parsed), outputTokens: usage?.output_tokens };
}

function caller(
  name: string,
  streams: boolean,
  ask: (client: OpenAI, question: Question) => Promise<Heard>,
): Caller {
  return {
    name: `openai ${name}`,
    api: 'openai',
    streams,
    ask: (connection, question) => ask(openai(connection), question),
    read: readOpenaiError,
  };
}

const stream_options = { include_usage: true };

export const OPENAI_CALLERS = [
  caller('chat', false, async (client, question) =>
    fromCompletion(await client.chat.completions.create(chatBody(question))),
  ),

  caller('chat, streaming', true, async (client, { signal, onText, ...question }) => {
    const body = { ...chatBody(question), stream: true as const, stream_options };
    const calls: { name: string; arguments: string }[] = [];
    let [text, outputTokens] = ['', undefined as number | undefined];
    for await (const { choices, usage } of await client.chat.completions.create(body, { signal })) {
      const { content, tool_calls = [] } = choices[0]?.delta ?? {};
      if (content) onText?.(content);
      text += content ?? '';
      for (const { index, function: part } of tool_calls) {
        (calls[index] ??= { name: part?.name ?? '', arguments: '' }).arguments += part?.arguments ?? '';
      }
      outputTokens = usage?.completion_tokens ?? outputTokens;
    }
    return { text, tools: calls.map(parsed), outputTokens };
  }),

  caller('chat, stream helper', true, async (client, { signal, onText, ...question }) => {
    const stream = client.chat.completions.stream({ ...chatBody(question), stream_options }, { signal });
    return fromCompletion(await stream.on('content', (delta) => onText?.(delta)).finalChatCompletion());
  }),

  caller('responses', false, async (client, question) =>
    fromResponse(await client.responses.create(responsesBody(question))),
  ),

  caller('responses, streaming', true, async (client, { signal, onText, ...question }) => {
    const heard: Heard = { text: '', tools: [], outputTokens: undefined };
    for await (const event of await client.responses.create(
      { ...responsesBody(question), stream: true },
      { signal },
    )) {
      if (event.type === 'response.output_text.delta') {
        heard.text += event.delta;
        onText?.(event.delta);
      } else if (event.type === 'response.output_item.done' && event.item.type === 'function_call') {
        heard.tools[event.output_index] = parsed(event.item);
      } else if (event.type === 'response.completed') {
        heard.outputTokens = event.response.usage?.output_tokens;
      }
    }
    return { ...heard, tools: heard.tools.filter(Boolean) };
  }),

  caller('responses, stream helper', true, async (client, { signal, onText, ...question }) => {
    const stream = client.responses.stream(responsesBody(question), { signal });
    stream.on('response.output_text.delta', ({ delta }) => onText?.(delta));
    return fromResponse(await stream.finalResponse());
  }),
];
