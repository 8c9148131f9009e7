import { it } from 'node:test';
import { expect } from 'chai';
import { rpc } from '../server/support/client.js';
import { DURABLE_STORES } from '../support/stores.js';
import { chance, SCALE } from './support/chance.js';
import { newDrill, PATIENCE } from './support/drill.js';

const STEPPING = { nodeOptions: [`--import=${new URL('support/stepping-clock.js', import.meta.url)}`] };

for (const { name, skip, newLocation } of DURABLE_STORES) {
  it(`keeps the books on ${name} when one server's clock steps back`, { skip, ...PATIENCE }, async (test) => {
    const drill = await newDrill(test, await newLocation());
    const [wrong, right] = await Promise.all([drill.serve(STEPPING), drill.serve()]);
    const load = drill.loadOn([wrong, right]);
    const random = chance('clock');
    const ask = async (method: string, params: object) =>
      (await rpc(right.url, drill.keys.free, method, params)).result;

    for (let round = 0; round < 2 * SCALE; round++) {
      await load.more(5 + random.below(20));
      wrong.child.kill('SIGUSR2');
      // To the other server, calls that are running now look abandoned. Listing plans makes it charge them.
      for (let expired = false; !expired;) {
        const seen = drill.provider.record.length;
        await load.more(2);
        await ask('plan.list', { limit: 1 });
        for (const { plan } of drill.provider.record.slice(seen))
          expired ||= (await ask('audit.export', { plan })).some(({ event_type }) => event_type === 'expiry');
      }
    }
    await drill.stop();

    const { entries, count } = await drill.judge();
    expect(count('settlement'), 'every expiry is corrected').to.equal(count('call'));
    expect(entries.filter(({ context }) => context.estimated)).to.have.length(count('expiry'));
  });
}
