import { compare, judge, perSecond } from '../parts/compare.js';
import { inRepository, startProgram } from '../parts/setup.js';
import { openClient, startHoldpoint, startProvider } from '../parts/traffic.js';

const CONNECTIONS = 32;
const PORTKEY_PORT = 8787;

async function startPortkey(provider) {
  const entry = inRepository('bench/node_modules/@portkey-ai/gateway/build/start-server.js');
  const program = await startProgram(
    [entry, '--headless', `--port=${PORTKEY_PORT}`],
    /Ready for connections/,
  );
  const headers = {
    authorization: 'Bearer none',
    'x-portkey-provider': 'openai',
    'x-portkey-custom-host': `${provider}/v1`,
  };
  return { ...program, port: PORTKEY_PORT, headers };
}

const loadOn = (server, seconds) => async () => {
  const clients = await Promise.all(
    Array.from({ length: CONNECTIONS }, (_, index) => openClient(server, `plan-${index}`)),
  );
  const rate = await perSecond(CONNECTIONS, seconds, (index) => clients[index].send());
  for (const client of clients) client.close();
  return rate;
};

export async function measure({ isolated }) {
  const provider = await startProvider();
  const servers = {
    Holdpoint: await startHoldpoint(provider, 1),
    'Holdpoint, 10× models, plans, history': await startHoldpoint(provider, 10),
    ...(isolated && { Portkey: await startPortkey(provider) }),
  };
  // V8 is still compiling after one round, and on two cores that takes time from the server.
  for (const server of Object.values(servers)) await loadOn(server, 8)();
  const loads = Object.entries(servers).map(([name, server]) => [name, loadOn(server, 3)]);
  const rates = await compare(
    `Gateway on SQLite, 1 KB body, ${CONNECTIONS} connections`,
    'requests a second',
    Object.fromEntries(loads),
  );
  if (isolated) judge("times Portkey's rate", rates.Holdpoint / rates.Portkey, { atLeast: 2.5 });
  else console.error('Portkey was left out: it needs a network namespace (Linux, with unshare and ip).');
  await Promise.all(Object.values(servers).map(({ stop }) => stop()));
}
