import OpenAI from 'openai';

const parameters = { type: 'object', properties: { order: { type: 'integer' } } };

/** Answers a customer, using `tools` as the model asks. It knows nothing of Holdpoint. */
export async function answer(question, tools, clientOptions) {
  const openai = new OpenAI(clientOptions);
  const messages = [{ role: 'user', content: question }];
  const offered = Object.keys(tools).map((name) => ({ type: 'function', function: { name, parameters } }));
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
