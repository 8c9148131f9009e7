import type { CallInput } from '../../core/calls/request.js';
import type { Needs } from '../../core/routing/capabilities.js';
import { promptNeeds } from './needs.js';
import { readPrompt } from './prompt.js';

// Generous allowances for what a provider adds to the text, so that the bound stays a bound.
const FRAMING_TOKENS = 64;
const TOKENS_PER_MESSAGE = 8;
const TOOL_PREAMBLE_TOKENS = 1500;
const TOKENS_PER_IMAGE = 12_000;

const READ_KEYS = new Set([
  'model',
  'messages',
  'input',
  'system',
  'instructions',
  'prompt',
  'tools',
  'functions',
]);

export interface RequestEstimate extends Pick<CallInput, 'max_output_tokens' | 'open_ended'> {
  readonly needs: Needs;
  readonly input_tokens: number;
  readonly choices: number;
}

function counts(...values: unknown[]): number[] {
  return values.filter((value): value is number => Number.isSafeInteger(value) && Number(value) >= 0);
}

/** A field that we do not know may still be text that the model reads. */
function bytesOfOtherFields(body: Readonly<Record<string, unknown>>): number {
  let bytes = 0;
  for (const [key, value] of Object.entries(body)) {
    if (!READ_KEYS.has(key) && (typeof value === 'object' || typeof value === 'string'))
      bytes += Buffer.byteLength(JSON.stringify(value));
  }
  return bytes;
}

/** What the body of an OpenAI chat, OpenAI responses or Anthropic messages request needs, and the most that it can use. */
export function estimateRequest(body: Readonly<Record<string, unknown>>): RequestEstimate {
  return estimateWithLimit(body, ['max_completion_tokens', 'max_tokens', 'max_output_tokens']);
}

/** Only `limitKeys` bound the output, since an API ignores another API's name for its limit. */
export function estimateWithLimit(
  body: Readonly<Record<string, unknown>>,
  limitKeys: readonly string[],
): RequestEstimate {
  const prompt = readPrompt(body);
  const needs = promptNeeds(prompt);
  const limits = counts(...limitKeys.map((key) => body[key]));
  const allowances =
    FRAMING_TOKENS +
    prompt.messages * TOKENS_PER_MESSAGE +
    (prompt.tools ? TOOL_PREAMBLE_TOKENS : 0) +
    prompt.images * TOKENS_PER_IMAGE;
  return {
    needs,
    input_tokens: needs.length.at_most + prompt.unreadBytes + bytesOfOtherFields(body) + allowances,
    max_output_tokens: limits.length > 0 ? Math.max(...limits) : undefined,
    choices: Math.max(1, ...counts(body.n)),
    open_ended: prompt.hosted || prompt.attachments > 0 || undefined,
  };
}
