import { PassThrough } from 'node:stream';
import { it } from 'node:test';
import { expect } from 'chai';
import { serve } from '../../src/serve.js';
import { openStore } from '../../src/stores/open.js';
import { ScenarioClock } from '../../src/testing/scenario.js';
import { closing } from '../support/scratch.js';
import { jsonHeaders, send } from './support/client.js';
import { requestFor } from './support/requests.js';
import { newSite, PROVIDER_KEY } from './support/site.js';
import { everythingIn } from './support/store-text.js';
import { eventually } from './support/waiting.js';

it('forgets a withheld reply that has expired, though no request comes', async (test) => {
  const site = await newSite(test, { more: { guardrails: { required_confirmations: ['refund'] } } });
  const [store, clock] = [await openStore(site.store), new ScenarioClock()];
  test.mock.timers.enable({ apis: ['setInterval'] });
  const options = { store, clock, port: 0, env: { PROVIDER_KEY }, log: new PassThrough().resume() };
  const { url } = closing(test, await serve({ ...options, policy: { document: site.policy } }));
  site.provider.script({ text: 'Marigold', tools: [{ name: 'refund', arguments: {} }] });
  await send(url, { ...requestFor('chat', 'atlas'), headers: jsonHeaders(site.key) }).ended;
  expect(await everythingIn(store)).to.include('Marigold');

  clock.time += 25 * 3_600_000;
  test.mock.timers.tick(60_000);
  await eventually(async () => expect(await everythingIn(store)).not.to.include('Marigold'));
});
