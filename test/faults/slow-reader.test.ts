import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { it } from 'node:test';
import { expect } from 'chai';
import { jsonHeaders, wordsIn } from '../server/support/client.js';
import { eventually } from '../server/support/waiting.js';
import { newLocation } from '../support/stores.js';
import { chance, SCALE } from './support/chance.js';
import { newDrill, PATIENCE } from './support/drill.js';
import { chatBody } from './support/load.js';
import { FLOOD } from './support/provider.js';

async function openUnread(url: string, key: string, plan: string): Promise<IncomingMessage> {
  const headers = jsonHeaders(key, { 'x-holdpoint-plan': plan });
  const outgoing = request(`${url}/v1/chat/completions`, { method: 'POST', headers, agent: false });
  const [reply] = await once(outgoing.end(chatBody(plan, true)), 'response');
  return reply;
}

it(
  'serves others while readers stall, and charges those that go on and those that leave',
  PATIENCE,
  async (test) => {
    const drill = await newDrill(test, await newLocation('sqlite'), {
      conductFor(plan) {
        if (!plan.startsWith('slow')) return 'answers';
        // Only the first reader's stream has an end, so the others always leave in the middle of theirs.
        return plan.endsWith('-0') ? 'floods' : 'floods and hangs';
      },
    });
    // The streams of one round would not fit in this heap together.
    const server = await drill.serve({ nodeOptions: ['--max-old-space-size=96'] });
    const load = drill.loadOn([server]);
    const random = chance('readers');

    for (let round = 0; round < SCALE; round++) {
      const plans = Array.from({ length: 8 }, (_, reader) => `slow-${round}-${reader}`);
      const [patient, ...leavers] = await Promise.all(
        plans.map((plan) => openUnread(server.url, drill.keys.free, plan)),
      );
      await load.more(20 + random.below(20));
      for (const reply of leavers) reply.destroy();
      expect(wordsIn(await text(patient)).length).to.equal('Done.'.length + FLOOD.events * FLOOD.characters);
      const cancelled = () => drill.provider.record.filter(({ plan, cut }) => cut && plans.includes(plan));
      await eventually(() => expect(cancelled()).to.have.length(leavers.length));
    }
    await drill.stop();

    const { entries, count } = await drill.judge();
    const estimates = entries.filter(({ context }) => context.estimated);
    expect([estimates.length, count('expiry')], 'estimates and expiries').to.deep.equal([7 * SCALE, 0]);
  },
);
