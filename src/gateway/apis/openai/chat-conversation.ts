import type { Message } from '../../../core/conversations/conversation.js';
import { isMapping } from '../../../core/json.js';
import { contentOf, type ConversationFormat, type EventJoiner } from '../common/conversation.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from '../common/fields.js';
import { ToolAssembly, toolPartsOf } from './chat-tools.js';

function messageOf(message: JsonFields): Message | [] {
  const { role, content, refusal, tool_call_id } = message;
  if (role === 'user') return { role, ...contentOf(content) };
  if (role === 'tool' || role === 'function')
    return { role: 'tool', call_id: textIn(tool_call_id), ...contentOf(content) };
  if (role !== 'assistant') return [];
  const calls = toolPartsOf(message).filter(({ name }) => name !== '');
  return { role: 'model', text: contentOf(content || refusal).text, calls };
}

function joinEvents(): EventJoiner {
  const choices = new Map<unknown, { content: string; readonly calls: ToolAssembly }>();
  return {
    add(chunk) {
      for (const { index = 0, delta } of itemsOf(chunk.choices)) {
        if (!isMapping(delta)) continue;
        const choice = choices.get(index) ?? { content: '', calls: new ToolAssembly() };
        choices.set(index, choice);
        choice.content += contentOf(delta.content || delta.refusal).text;
        for (const part of toolPartsOf(delta)) choice.calls.add(index, part);
      }
    },
    whole: () => ({
      choices: Array.from(choices.values(), ({ content, calls }) => ({
        message: { content, tool_calls: calls.asSent() },
      })),
    }),
  };
}

export const chatConversation: ConversationFormat = {
  readRequest: ({ messages }) => ({ messages: itemsOf(messages).flatMap(messageOf) }),
  readReply: ({ choices }) => ({
    choices: itemsOf(choices).map(({ message }) =>
      [{ ...fieldsOf(message), role: 'assistant' }].flatMap(messageOf),
    ),
  }),
  joinEvents,
};
