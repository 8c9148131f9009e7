// More bodies at once than a small heap can take, and a stop signal while a body is half sent.
import { setTimeout as sleep } from 'node:timers/promises';
import { judge, note, secondsFor } from '../parts/compare.js';
import { startHoldpoint, startPeers, stopAll } from '../parts/gateways.js';
import { startProvider } from '../parts/traffic.js';
import { chatBody, messagesOf, openClient } from '../parts/client.js';

const SMALL_HEAP = ['--max-old-space-size=512'];
const FLOODS = { '100 bodies of 2 MB': [100, 2_000_000], '4 bodies of 30 MB': [4, 30_000_000] };

/** What became of `count` calls that were sent at once. A status of 0 is a connection that was cut. */
async function flood(server, count, body) {
  const clients = await Promise.all(
    Array.from({ length: count }, (_, index) => openClient(server, `plan-${index}`)),
  );
  const statuses = await Promise.all(clients.map(async (client) => (await client.post(body)).status));
  for (const client of clients) client.close();
  const having = (wanted) => statuses.filter((status) => status === wanted).length;
  return { answered: having(200), overloaded: having(503), lost: count - having(200) - having(503) };
}

export async function measure({ isolated }) {
  // The bodies pile up while the provider thinks.
  const provider = await startProvider({ delay: 3000 });
  for (const [what, [count, bytes]] of Object.entries(FLOODS)) {
    const servers = {
      Holdpoint: await startHoldpoint(provider, { flags: SMALL_HEAP }),
      ...(await startPeers(provider, isolated, SMALL_HEAP)),
    };
    const body = chatBody({ model: 'model-0' }, messagesOf(bytes));
    const results = {};
    for (const [name, server] of Object.entries(servers)) {
      const { answered, overloaded, lost } = (results[name] = await flood(server, count, body));
      const work = name === 'Holdpoint' ? `${what}, 512 MB heap (answered / overloaded / lost)` : '';
      note(work, name, `${answered} / ${overloaded} / ${lost}`);
    }
    judge('lost', results.Holdpoint.lost, { atMost: 0 });
    await stopAll(servers);
  }

  const server = await startHoldpoint(provider);
  void (await openClient(server, 'half')).post(chatBody(), 1_000_000);
  await sleep(500);
  judge('seconds to exit', await secondsFor(server.stop), {
    atMost: 26,
    work: 'SIGTERM with a half-sent body open',
  });
}
