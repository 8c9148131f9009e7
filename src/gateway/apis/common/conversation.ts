// What the APIs share in how they write a conversation.
import type { Content, Conversation, Reply } from '../../../core/conversations/conversation.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from './fields.js';

/** How one API's requests and replies are read as a conversation. */
export interface ConversationFormat {
  readRequest(request: JsonFields): Conversation;
  readReply(reply: JsonFields): Reply;
  /** A new joiner for a reply that is streamed. */
  joinEvents(): EventJoiner;
}

/** Makes of a stream's events as much of the whole reply as `readReply` reads. */
export interface EventJoiner {
  add(event: JsonFields): void;
  whole(): JsonFields;
}

function attachmentIn(part: JsonFields): string {
  const holder = fieldsOf(part.source ?? part.image_url ?? part.file ?? part.input_audio);
  const { url, data, file_id, file_data, file_url, image_url } = { ...part, ...holder };
  return textIn(url ?? data ?? file_id ?? file_data ?? file_url ?? image_url);
}

const REASONING = /thinking|reasoning/;

/** A message's content, which is a string or a list of parts. */
export function contentOf(content: unknown): Content {
  if (!Array.isArray(content)) return { text: textIn(content) };
  let text = '';
  const attachments: string[] = [];
  for (const part of itemsOf(content)) {
    if (REASONING.test(textIn(part.type))) continue;
    const words = part.text ?? part.refusal;
    if (typeof words === 'string') text += words;
    else attachments.push(attachmentIn(part));
  }
  return { text, attachments: attachments.filter(Boolean) };
}
