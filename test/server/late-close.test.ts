import { once } from 'node:events';
import { createServer } from 'node:http';
import { it } from 'node:test';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';
import { closing } from '../support/scratch.js';

const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const TEXT = event({ choices: [{ index: 0, delta: { content: 'Hello' } }] });
const FAILURE = event({ error: { message: 'The model broke down.' } });

const STREAMS = {
  'its last event': `${TEXT}data: [DONE]\n\n`,
  'an error event': TEXT + FAILURE,
  'an error event that came first': FAILURE,
};

for (const [ending, stream] of Object.entries(STREAMS)) {
  it(`goes on when a provider leaves its stream open after ${ending}`, async (test) => {
    const hangUps: Promise<unknown>[] = [];
    const provider = createServer((_request, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(stream);
      hangUps.push(once(response, 'close'));
    }).listen(0, '127.0.0.1');
    await once(provider, 'listening');
    test.after(() => provider.close().closeAllConnections());
    const document = {
      providers: { main: { api: 'openai', base_url: `http://127.0.0.1:${provider.address().port}/v1` } },
      models: { wren: { provider: 'main', price: { input: 1, output: 1 } } },
    };
    const holdpoint = closing(test, openHoldpoint({ policy: { document }, store: 'memory', env: {} }));
    const body = JSON.stringify({ model: 'wren', stream: true, messages: [{ role: 'user', content: 'Hi' }] });

    for (let call = 0; call < 2; call++) {
      const reply = await holdpoint.fetch()('http://holdpoint/v1/chat/completions', { method: 'POST', body });
      expect(await reply.text()).to.equal(stream);
      await hangUps[call];
    }
  });
}
