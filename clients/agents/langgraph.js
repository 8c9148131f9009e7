import { execSync } from 'node:child_process';
import { tool } from '@langchain/core/tools';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { z } from 'zod';

const configuration = { defaultHeaders: { 'x-session-id': crypto.randomUUID() } };
const shell = tool(({ command }) => execSync(command, { encoding: 'utf8' }), {
  name: 'shell',
  description: 'Runs a command.',
  schema: z.object({ command: z.string() }),
});
const agent = createReactAgent({ llm: new ChatOpenAI({ model: 'gpt', configuration }), tools: [shell] });
await agent.invoke({ messages: [{ role: 'user', content: process.argv[2] }] }).then(
  ({ messages }) => console.log(messages.at(-1).content),
  ({ message }) => console.error(message),
);
