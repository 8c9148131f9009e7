import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { it } from 'node:test';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { closing } from './support/scratch.js';

it("runs the README's library sample with the real OpenAI client", async (test) => {
  const provider = createServer((_request, response) => {
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ choices: [], usage: { prompt_tokens: 1000, completion_tokens: 100 } }));
  });
  await once(closing(test, provider).listen(0, '127.0.0.1'), 'listening');

  const [, sample] = /## Guarding an agent.*?```js\n(.*?)```/s.exec(readFileSync('README.md', 'utf8'));
  const env = {
    HOLDPOINT_STORE: 'memory',
    OPENAI_API_KEY: 'none',
    OPENAI_BASE_URL: `http://127.0.0.1:${provider.address().port}/v1`,
  };
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', sample], {
    cwd: 'examples/support-agent',
    env,
  });
  expect(stdout).to.contain('wren answered for $0.00028').and.to.contain('confirmation_required');
});
