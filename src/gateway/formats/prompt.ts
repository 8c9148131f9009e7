import { isMapping } from '../../core/json.js';

/** What a request puts before the model. */
export interface Prompt {
  readonly texts: string[];
  /** Of labels, opaque blobs and token numbers. They may be billed, but say nothing sure of the length. */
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
