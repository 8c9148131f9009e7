import { isMapping } from '../core/json.js';

/** What a request puts before the model. */
export interface Prompt {
  readonly texts: string[];
  messages: number;
  images: number;
  /** Files and sound, whose length in tokens cannot be told from the request. */
  attachments: number;
  tools: boolean;
}

const IMAGE_PARTS = new Set(['image', 'image_url', 'input_image', 'computer_screenshot']);
const ATTACHED_PARTS = new Set(['file', 'input_file', 'input_audio', 'container_upload']);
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
      }
    }
  }
}

/** Reads the body of an OpenAI chat, OpenAI responses or Anthropic messages request. */
export function readPrompt(body: Readonly<Record<string, unknown>>): Prompt {
  const prompt: Prompt = { texts: [], messages: 0, images: 0, attachments: 0, tools: false };
  addContent(prompt, [body.system, body.instructions, body.messages, body.input, body.prompt]);
  for (const tools of [body.tools, body.functions]) {
    if (!Array.isArray(tools) || tools.length === 0) continue;
    prompt.tools = true;
    prompt.texts.push(JSON.stringify(tools));
  }
  for (const format of [body.response_format, body.text, body.output_config, body.output_format]) {
    if (isMapping(format)) prompt.texts.push(JSON.stringify(format));
  }
  return prompt;
}
