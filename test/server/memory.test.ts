import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { type Sent, wordsIn } from './support/client.js';
import { requestFor } from './support/requests.js';
import { newSite } from './support/site.js';
import { eventually, latch } from './support/waiting.js';

const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=128' };
const TEXT = 'Hello there, and welcome.';
// One letter outside Latin-1 makes the whole text take two bytes a letter.
const WIDE = `→${'word '.repeat(400_000)}`;

const call = (fields = {}, prompt = WIDE) =>
  requestFor('chat', 'atlas', { max_tokens: 10, ...fields }, prompt);

const FLOODS: Record<string, () => Sent> = {
  plain: call,
  chunked: () => ({ ...call(), headers: { 'transfer-encoding': 'chunked' } }),
  compressed: () => ({ ...call(), body: gzipSync(call().body), headers: { 'content-encoding': 'gzip' } }),
  'many-valued': () => call({ extra: Array(100_000).fill({}) }, 'Hello'),
};

describe('a server with a small heap', () => {
  for (const [kind, make] of Object.entries(FLOODS)) {
    it(`turns away the ${kind} bodies that it has no room for, and answers the rest`, async (test) => {
      const { serve, provider } = await newSite(test);
      const server = await serve(SMALL_HEAP);
      const { until, open } = latch();
      provider.always({ text: TEXT, pause: { at: 'start', until } });
      const sent = make();
      const calls = Array.from({ length: 50 }, () => server.call(sent));
      const ended = () => calls.filter(({ status, failure }) => status ?? failure).length;
      await eventually(() => expect(ended() + provider.requests.length).to.be.at.least(calls.length));
      open();

      const statuses = await Promise.all(calls.map(async ({ ended }) => (await ended).status));
      expect([...new Set(statuses)], server.printed.stderr.slice(-1000)).to.have.members([200, 503]);
      expect((await server.call(sent).ended).status).to.equal(200);
    });
  }

  it('keeps more streams open than it could keep the bodies of', async (test) => {
    const { serve, provider } = await newSite(test);
    const server = await serve(SMALL_HEAP);
    const { until, open } = latch();
    provider.always({ text: TEXT, pause: { at: 'middle', until } });
    const streams = [];
    while (streams.length < 50) {
      const stream = server.call(call({ stream: true }));
      streams.push(stream);
      await eventually(() => expect(stream.status ?? stream.failure).not.to.equal(undefined));
      expect(stream.status, server.printed.stderr.slice(-1000)).to.equal(200);
    }
    open();
    for (const { ended } of streams) expect(wordsIn((await ended).text)).to.equal(TEXT);
  });
});
