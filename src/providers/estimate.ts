import type { CallInput } from '../core/calls/request.js';
import { promptNeeds } from './needs.js';
import { readPrompt } from './prompt.js';

// Generous allowances for what a provider adds to the text, so that the bound stays a bound.
const FRAMING_TOKENS = 32;
const TOKENS_PER_MESSAGE = 8;
const TOOL_PREAMBLE_TOKENS = 800;
const TOKENS_PER_IMAGE = 5000;
const TOKENS_PER_ATTACHMENT = 50_000;

export type RequestEstimate = Required<Pick<CallInput, 'input_tokens' | 'needs' | 'choices'>> &
  Pick<CallInput, 'max_output_tokens'>;

function counts(...values: unknown[]): number[] {
  return values.filter((value): value is number => Number.isSafeInteger(value) && Number(value) >= 0);
}

/** What the body of an OpenAI chat, OpenAI responses or Anthropic messages request needs, and the most that it can use. */
export function estimateRequest(body: Readonly<Record<string, unknown>>): RequestEstimate {
  const prompt = readPrompt(body);
  const needs = promptNeeds(prompt);
  const limits = counts(body.max_completion_tokens, body.max_tokens, body.max_output_tokens);
  return {
    needs,
    input_tokens:
      needs.length.at_most +
      FRAMING_TOKENS +
      prompt.messages * TOKENS_PER_MESSAGE +
      (prompt.tools ? TOOL_PREAMBLE_TOKENS : 0) +
      prompt.images * TOKENS_PER_IMAGE +
      prompt.attachments * TOKENS_PER_ATTACHMENT,
    max_output_tokens: limits.length > 0 ? Math.max(...limits) : undefined,
    choices: Math.max(1, ...counts(body.n)),
  };
}
