import { execSync } from 'node:child_process';
import { Agent, run, setDefaultOpenAIClient, tool } from '@openai/agents';
import OpenAI from 'openai';
import { z } from 'zod';

setDefaultOpenAIClient(new OpenAI({ defaultHeaders: { 'x-session-id': crypto.randomUUID() } }));
const shell = tool({
  name: 'shell',
  description: 'Runs a command.',
  parameters: z.object({ command: z.string() }),
  execute: ({ command }) => execSync(command, { encoding: 'utf8' }),
});
const agent = new Agent({ name: 'worker', model: 'gpt', tools: [shell] });
await run(agent, process.argv[2]).then(
  ({ finalOutput }) => console.log(finalOutput),
  ({ message }) => console.error(message),
);
