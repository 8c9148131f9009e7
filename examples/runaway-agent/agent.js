import { readFileSync } from 'node:fs';
import OpenAI from 'openai';
import { startGateway } from './gateway.js';

console.log(`This agent uses a scripted provider: no real model is called, and no money is spent.
The script always asks for one more page of results, so the agent never stops by itself.\n`);

const gateway = await startGateway();

// The address and the key are all that the agent knows of Holdpoint.
const openai = new OpenAI({ baseURL: gateway.url, apiKey: gateway.key });

const tools = JSON.parse(readFileSync(new URL('tools.json', import.meta.url), 'utf8'));
const search = ({ page }) => `Page ${page}: ${'Nothing about that here. '.repeat(10)}`;

async function research(question) {
  const messages = [{ role: 'user', content: question }];
  for (let step = 1; ; step++) {
    const { data, response } = await openai.chat.completions
      .create({ model: 'auto', messages, tools, max_completion_tokens: 2000 })
      .withResponse();
    const { message } = data.choices[0];
    if (!message.tool_calls) return message.content;
    messages.push(message);
    for (const { id, function: call } of message.tool_calls) {
      console.log(
        `Step ${step}: ${call.name}(${call.arguments}) for $${response.headers.get('x-holdpoint-cost')}`,
      );
      messages.push({ role: 'tool', tool_call_id: id, content: search(JSON.parse(call.arguments)) });
    }
  }
}

try {
  console.log(await research('Find the last digit of pi.'));
} catch (error) {
  if (!(error instanceof OpenAI.APIError)) throw error;
  console.log(`\nStopped with ${error.code}: ${error.message}\n\n${await gateway.summary()}`);
} finally {
  await gateway.close();
}
