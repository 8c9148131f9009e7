import { readFileSync } from 'node:fs';
import OpenAI from 'openai';

// The policy declares the same file, so its names are the agent's own.
const offered = JSON.parse(readFileSync(new URL('tools.json', import.meta.url), 'utf8'));

/** Answers a customer, using `tools` as the model asks. It knows nothing of Holdpoint. */
export async function answer(question, tools, clientOptions) {
  const openai = new OpenAI(clientOptions);
  const messages = [{ role: 'user', content: question }];
  for (;;) {
    const { choices } = await openai.chat.completions.create({ model: 'auto', messages, tools: offered });
    const [{ message }] = choices;
    if (!message.tool_calls) return message.content;
    messages.push(message);
    for (const { id, function: call } of message.tool_calls) {
      const content = await tools[call.name](JSON.parse(call.arguments));
      messages.push({ role: 'tool', tool_call_id: id, content });
    }
  }
}
