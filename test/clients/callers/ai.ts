import assert from 'node:assert/strict';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { APICallError, generateText, jsonSchema, type LanguageModel, streamText, tool } from 'ai';
import type { Connection } from '../doors.js';
import {
  type Caller,
  type Failure,
  type Heard,
  MAX_TOKENS,
  PARAMETERS,
  PROMPT,
  type Question,
  TOOL_NAMES,
} from './caller.js';

// It warns of each model name that it does not know, and every name here is invented.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

type ModelOf = (connection: Connection, model: string) => LanguageModel;

export const AI_MODELS: { name: string; api: Caller['api']; modelOf: ModelOf }[] = [
  { name: 'openai.chat', api: 'openai', modelOf: (to, model) => createOpenAI(to).chat(model) },
  { name: 'openai.responses', api: 'openai', modelOf: (to, model) => createOpenAI(to).responses(model) },
  { name: 'anthropic', api: 'anthropic', modelOf: (to, model) => createAnthropic(to)(model) },
];

/** This client does not throw a stream's error event, but hands it over as a part of the stream. */
class ErrorPart {
  constructor(readonly error: { message: string; error?: { message: string } }) {}
}

function read(error: unknown): Failure {
  if (error instanceof ErrorPart) return { message: (error.error.error ?? error.error).message };
  assert.ok(APICallError.isInstance(error), `Not the client's own error: ${String(error)}`);
  assert.ok(error.data, "The client did not recognise the error's shape.");
  const { code, approval_id } = JSON.parse(error.responseBody ?? '').error;
  return {
    message: error.message,
    status: error.statusCode,
    code,
    approvalId: approval_id,
    retryAfter: error.responseHeaders?.['retry-after'],
  };
}

function settings(model: LanguageModel, { tools, signal }: Question) {
  const offered = TOOL_NAMES.map((name) => [name, tool({ inputSchema: jsonSchema(PARAMETERS) })]);
  return {
    model,
    prompt: PROMPT,
    maxOutputTokens: MAX_TOKENS,
    maxRetries: 0,
    abortSignal: signal,
    tools: tools ? Object.fromEntries(offered) : undefined,
  };
}

async function generate(model: LanguageModel, question: Question): Promise<Heard> {
  const { text, toolCalls, usage } = await generateText(settings(model, question));
  const tools = toolCalls.map(({ toolName, input }) => ({ name: toolName, arguments: input }));
  return { text, tools, outputTokens: usage.outputTokens };
}

async function stream(model: LanguageModel, question: Question): Promise<Heard> {
  const heard: Heard = { text: '', tools: [], outputTokens: undefined };
  for await (const part of streamText({ ...settings(model, question), onError: () => undefined })
    .fullStream) {
    if (part.type === 'error') throw part.error instanceof Error ? part.error : new ErrorPart(part.error);
    if (part.type === 'tool-call') heard.tools.push({ name: part.toolName, arguments: part.input });
    if (part.type === 'finish') heard.outputTokens = part.totalUsage.outputTokens;
    if (part.type === 'text-delta') {
      heard.text += part.text;
      if (part.text) question.onText?.(part.text);
    }
  }
  return heard;
}

export const AI_CALLERS = AI_MODELS.flatMap(({ name, api, modelOf }) =>
  [generate, stream].map((run): Caller => ({
    name: `ai ${run.name}Text with ${name}`,
    api,
    streams: run === stream,
    trimsStreamErrors: true,
    ask: (connection, question) => run(modelOf(connection, question.model), question),
    read,
  })),
);
