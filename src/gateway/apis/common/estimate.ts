import type { CallInput } from '../../../engine/calls/request.js';
import { isMapping } from '../../../core/json.js';
import type { Needs } from '../../../core/routing/capabilities.js';
import { TextLength } from '../../tokens.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from './fields.js';
import { inlineTools, offeredTools } from './offered-tools.js';
import { livesAnHour, readOptions, usesSearchPlugin } from './request-options.js';

/** What a request puts before the model. */
interface Prompt {
  readonly texts: string[];
  /** Bytes of labels, opaque blobs and token ids. They may be billed, but do not count towards the window. */
  unreadBytes: number;
  messages: number;
  images: number;
  /** Files and sound, whose length in tokens cannot be told from the request. */
  attachments: number;
  audio: boolean;
  cacheControl: boolean;
  oneHourCache: boolean;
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
  'audio_url',
  'file_url',
  'document_url',
]);
const HOSTED_KEYS = [
  'previous_response_id',
  'conversation',
  'web_search_options',
  'mcp_servers',
  'container',
  'resumption',
  'search_parameters',
];
const CLIENT_TOOL =
  /^(function|custom|namespace|local_shell|apply_patch|computer(_use_preview)?|(bash|text_editor|memory|computer|(computer|browser)_toolset)_\d+)$/;
// Labels and opaque blobs, which the model does not read as text.
const UNREAD_KEYS = new Set(['type', 'role', 'id', 'cache_control', 'signature', 'encrypted_content']);

function isHostedTool({ type, environment, execution }: JsonFields): boolean {
  if (type === 'shell') return (fieldsOf(environment).type ?? 'local') !== 'local';
  return typeof type === 'string' && execution !== 'client' && !CLIENT_TOOL.test(type);
}

function usesProviderState(body: JsonFields): boolean {
  const { thread, prompt, extra_body } = body;
  return (
    HOSTED_KEYS.some((key) => body[key]) ||
    isMapping(prompt) ||
    (Boolean(thread) && fieldsOf(thread).type !== 'create') ||
    Boolean(fieldsOf(fieldsOf(extra_body).google).cached_content) ||
    usesSearchPlugin(body)
  );
}

/** Sound is a part of its own, or an earlier spoken answer that the provider has kept. */
const isAudio = ({ type, role, audio }: JsonFields): boolean =>
  type === 'input_audio' || type === 'audio_url' || (role === 'assistant' && isMapping(audio));

function isAttachment({ type, source }: Readonly<Record<string, unknown>>): boolean {
  if (type !== 'document') return typeof type === 'string' && ATTACHED_PARTS.has(type);
  return !isMapping(source) || (source.type !== 'text' && source.type !== 'content');
}

/** Adds a history to `prompt`. The three APIs nest their parts differently, but label them alike. */
function addContent(prompt: Prompt, content: unknown, leftOut: ReadonlySet<unknown>): void {
  const unread: unknown[] = [content];
  while (unread.length > 0) {
    const part = unread.pop();
    if (typeof part === 'string') prompt.texts.push(part);
    else if (typeof part === 'number') prompt.unreadBytes++;
    else if (Array.isArray(part)) for (const item of part) unread.push(item);
    if (!isMapping(part) || leftOut.has(part)) continue;
    prompt.cacheControl ||= Boolean(part.cache_control);
    prompt.oneHourCache ||= livesAnHour(part.cache_control);
    prompt.audio ||= isAudio(part);
    if (typeof part.type === 'string' && IMAGE_PARTS.has(part.type)) prompt.images++;
    else if (isAttachment(part)) prompt.attachments++;
    else {
      if ('role' in part || 'type' in part) prompt.messages++;
      for (const key in part) {
        const value = part[key];
        // A tool's arguments are data, whatever labels they happen to hold.
        if ((key === 'input' || key === 'arguments') && isMapping(value)) unread.push(JSON.stringify(value));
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
    audio: false,
    cacheControl: false,
    oneHourCache: false,
    tools: false,
    hosted: usesProviderState(body),
  };
  const inline = inlineTools(body);
  addContent(
    prompt,
    [body.system, body.instructions, body.messages, body.input, body.prompt],
    new Set(inline),
  );
  for (const tools of [body.tools, body.functions, inline]) {
    if (!Array.isArray(tools) || tools.length === 0) continue;
    prompt.tools = true;
    prompt.hosted ||= itemsOf(tools).some(isHostedTool);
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
    // They were gathered latest first.
    length: new TextLength(
      texts.toReversed(),
      messages * LEAST_TOKENS_PER_MESSAGE + images * LEAST_TOKENS_PER_IMAGE,
    ),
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
// The request only names these tools, and the provider writes out their definitions.
const TOKENS_PER_BUILT_IN_TOOL = 2000;
const TOKENS_PER_TOOLSET = 12_000;

function definitionTokens({ type }: JsonFields): number {
  if (textIn(type).includes('_toolset_')) return TOKENS_PER_TOOLSET;
  return /^(computer|shell)/.test(textIn(type)) ? TOKENS_PER_BUILT_IN_TOOL : 0;
}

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

export interface RequestEstimate extends Pick<
  CallInput,
  'max_output_tokens' | 'open_ended' | 'options' | 'further_models'
> {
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
    offeredTools(body).reduce((sum, tool) => sum + definitionTokens(tool), 0) +
    prompt.images * TOKENS_PER_IMAGE;
  // `best_of` writes and bills that many answers, and returns `n` of them.
  const choices = Math.max(1, ...counts(body.n, body.best_of));
  const { audio: audio_input, oneHourCache: one_hour_cache, attachments } = prompt;
  return {
    needs,
    input_tokens: needs.length.at_most + prompt.unreadBytes + bytesOfOtherFields(body) + allowances,
    max_output_tokens: limits.length > 0 ? Math.max(...limits) : undefined,
    choices,
    open_ended: prompt.hosted || audio_input || attachments > 0 || undefined,
    ...readOptions(body, choices, {
      audio_input,
      // What the provider has kept of the conversation may have marks of its own.
      cache_control: prompt.cacheControl || (prompt.hosted ? undefined : false),
      one_hour_cache,
      files: attachments > 0,
    }),
  };
}

/** The same, for a request that is one message of plain text. */
export function estimateText(content: string): RequestEstimate {
  return estimateRequest({ messages: [{ role: 'user', content }] });
}
