// More bodies at once than a small heap can take, and a stop signal while a body is half sent.
import { setTimeout as sleep } from 'node:timers/promises';
import { figure, note, secondsFor } from '../parts/compare.js';
import { startHoldpoint, startPeers, stopAll } from '../parts/gateways.js';
import { startProvider } from '../parts/traffic.js';
import { chatBody, messagesOf, openClient } from '../parts/client.js';
import { sized } from '../parts/size.js';

const SMALL_HEAP = ['--max-old-space-size=512'];
const FLOODS = [
  { count: sized(100, 2), megabytes: 2 },
  { count: sized(4, 2), megabytes: sized(30) },
];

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
  const provider = await startProvider({ delay: sized(3000) });
  for (const { count, megabytes } of FLOODS) {
    const what = `${count} bodies of ${megabytes} MB`;
    const servers = {
      Holdpoint: await startHoldpoint(provider, { flags: SMALL_HEAP }),
      ...(await startPeers(provider, isolated, SMALL_HEAP)),
    };
    const body = chatBody({ model: 'model-0' }, messagesOf(megabytes * 1e6));
    for (const [name, server] of Object.entries(servers)) {
      const { answered, overloaded, lost } = await flood(server, count, body);
      const work = name === 'Holdpoint' ? `${what}, 512 MB heap (answered / overloaded / lost)` : '';
      note(work, name, `${answered} / ${overloaded} / ${lost}`);
    }
    await stopAll(servers);
  }

  const server = await startHoldpoint(provider, { options: ['--grace', String(sized(25))] });
  void (await openClient(server, 'half')).post(chatBody(), 1_000_000);
  await sleep(500);
  figure('seconds to exit', await secondsFor(server.stop), 'SIGTERM with a half-sent body open');
}
