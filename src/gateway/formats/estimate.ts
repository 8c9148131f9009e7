import type { CallInput } from '../../core/calls/request.js';
import { isMapping } from '../../core/json.js';
import type { Needs } from '../../core/routing/capabilities.js';
import { TextLength } from '../tokens.js';

/** What a request puts before the model. */
interface Prompt {
  readonly texts: string[];
  /** Bytes of labels, opaque blobs and token ids. They may be billed, but do not count towards the window. */
  unreadBytes: number;
  messages: number;
  images: number;
  /** Files and sound, whose length in tokens cannot be told from the request. */
  attachments: number;
  tools: boolean;
  /** The provider adds input of its own: a stored conversation, or what a hosted tool finds. */
  hosted: boolean;
}

const IMAGE_PARTS = new Set(['image', 'image_url', 'input_image', 'computer_screenshot']);
const ATTACHED_PARTS = new Set([
  'file',
  'input_file',
  'input_audio',
  'container_upload',
  'item_reference',
  'input_video',
  'video_url',
]);
const HOSTED_KEYS = [
  'previous_response_id',
  'conversation',
  'web_search_options',
  'mcp_servers',
  'container',
];
const CLIENT_TOOL = /^(function|custom|namespace|local_shell|apply_patch|(bash|text_editor|memory)_\d+)$/;
// Labels and opaque blobs, which the model does not read as text.
const UNREAD_KEYS = new Set(['type', 'role', 'id', 'cache_control', 'signature', 'encrypted_content']);

function isAttachment({ type, source }: Readonly<Record<string, unknown>>): boolean {
  if (type !== 'document') return typeof type === 'string' && ATTACHED_PARTS.has(type);
  return !isMapping(source) || (source.type !== 'text' && source.type !== 'content');
}

/** Adds a history to `prompt`. The three APIs nest their parts differently, but label them alike. */
function addContent(prompt: Prompt, content: unknown): void {
  const unread: unknown[] = [content];
  while (unread.length > 0) {
    const part = unread.pop();
    if (typeof part === 'string') prompt.texts.push(part);
    else if (typeof part === 'number') prompt.unreadBytes++;
    else if (Array.isArray(part)) for (const item of part) unread.push(item);
    else if (!isMapping(part)) continue;
    else if (typeof part.type === 'string' && IMAGE_PARTS.has(part.type)) prompt.images++;
    else if (isAttachment(part)) prompt.attachments++;
    else {
      if ('role' in part || 'type' in part) prompt.messages++;
      for (const [key, value] of Object.entries(part)) {
        // A tool's arguments are data, whatever labels they happen to hold.
        if (key === 'input' && isMapping(value)) unread.push(JSON.stringify(value));
        else if (!UNREAD_KEYS.has(key)) unread.push(value);
        else if (typeof value === 'string') prompt.unreadBytes += value.length;
      }
    }
  }
}

/** Reads the body of an OpenAI chat, OpenAI responses or Anthropic messages request. */
export function readPrompt(body: Readonly<Record<string, unknown>>): Prompt {
  const prompt: Prompt = {
    texts: [],
    unreadBytes: 0,
    messages: 0,
    images: 0,
    attachments: 0,
    tools: false,
    hosted: HOSTED_KEYS.some((key) => body[key]) || isMapping(body.prompt),
  };
  addContent(prompt, [body.system, body.instructions, body.messages, body.input, body.prompt]);
  for (const tools of [body.tools, body.functions]) {
    if (!Array.isArray(tools) || tools.length === 0) continue;
    prompt.tools = true;
    prompt.hosted ||= tools.some(
      (tool) => isMapping(tool) && typeof tool.type === 'string' && !CLIENT_TOOL.test(tool.type),
    );
    prompt.texts.push(JSON.stringify(tools));
  }
  for (const format of [body.response_format, body.text, body.output_config, body.output_format]) {
    if (isMapping(format)) prompt.texts.push(JSON.stringify(format));
  }
  return prompt;
}

// Lower bounds, so that a request that fits a window is never refused as too large.
const LEAST_TOKENS_PER_MESSAGE = 1;
const LEAST_TOKENS_PER_IMAGE = 85;

function promptNeeds({
  texts,
  messages,
  images,
  tools,
}: Prompt): Required<Pick<Needs, 'tool_calling' | 'vision' | 'length'>> {
  return {
    tool_calling: tools,
    vision: images > 0,
    length: new TextLength(texts, messages * LEAST_TOKENS_PER_MESSAGE + images * LEAST_TOKENS_PER_IMAGE),
  };
}

/** What the body of an OpenAI chat, OpenAI responses or Anthropic messages request needs of a model. */
export function requestNeeds(body: Readonly<Record<string, unknown>>): Needs {
  return promptNeeds(readPrompt(body));
}

// Generous allowances for what a provider adds to the text, so that the hold is never too small.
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

/** The same, for a request that is one message of plain text. */
export function estimateText(content: string): RequestEstimate {
  return estimateRequest({ messages: [{ role: 'user', content }] });
}
