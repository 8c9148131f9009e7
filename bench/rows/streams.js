// Portkey is left out: under Node 20 it answers a stream with a 500 ("TypeError: immutable").
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { compare, figure } from '../parts/compare.js';
import { BARE, cpuFor, forEach, startBareProxy, startHoldpoint, stopAll } from '../parts/gateways.js';
import { startProvider } from '../parts/traffic.js';
import { chatBody, messagesOf, openClient } from '../parts/client.js';
import { counted, sized } from '../parts/size.js';

const BODY = chatBody({ stream: true });
const times = (length, work) => Promise.all(Array.from({ length }, (_, index) => work(index)));

async function peakMemory() {
  if (!existsSync('/proc/self/status')) return console.error('Peak memory was left out: it needs Linux.');
  const [streams, words, pace, streamsPerClient] = [sized(1000), 4, sized(1000), sized(8)];
  const server = await startHoldpoint(await startProvider({ words, pace }));
  // The clients start evenly spread, and each streams again as soon as its stream ends.
  await times(streams, async (index) => {
    await sleep((index * words * pace) / streams);
    const client = await openClient(server, `plan-${index}`);
    for (let stream = 0; stream < streamsPerClient; stream++) await client.send(BODY);
    client.close();
  });
  const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'));
  figure('peak memory, MB', kilobytes / 1024, `\`holdpoint serve\` with ${counted(streams)} open streams`);
  await server.stop();
}

async function longStreams() {
  const [streams, words] = [4, sized(2000)];
  const provider = await startProvider({ words, pace: 1 });
  const more = (policy) => ({
    ...policy,
    tools: { rules: [{ name: 'ask', tool: 'refund', decision: 'ask' }] },
  });
  const servers = {
    Holdpoint: await startHoldpoint(provider),
    'Holdpoint, under tool rules': await startHoldpoint(provider, { more }),
    [BARE]: await startBareProxy(provider, {}),
  };
  const cpuOfEvent = (server) => async () => {
    const clients = await times(streams, (index) => openClient(server, `plan-${index}`));
    const milliseconds = await cpuFor(server, () => times(streams, (index) => clients[index].send(BODY)));
    for (const client of clients) client.close();
    return (1000 * milliseconds) / streams / words;
  };
  await compare(
    `A stream of ${counted(words)} events`,
    'µs of CPU an event',
    forEach(servers, cpuOfEvent),
    3,
  );
  await stopAll(servers);
}

async function keptByStreams() {
  const streams = sized(40);
  const provider = await startProvider({ words: 1000, pace: 1000 });
  const more = (policy) => (
    (policy.models['model-0'] = { ...policy.models['model-0'], context_tokens: 2e6 }),
    policy
  );
  const servers = {
    Holdpoint: await startHoldpoint(provider, { more }),
    [BARE]: await startBareProxy(provider, {}),
  };
  const body = chatBody({ stream: true }, messagesOf(1_000_000));
  // The streams of every round stay open, since the bare proxy does not notice a client that leaves.
  const clients = [];
  const keptForEach = (server) => async () => {
    const before = await server.ask('kept');
    for (let index = 0; index < streams; index++) {
      const client = await openClient(server, `plan-${index}`);
      clients.push(client);
      void client.post(body);
      const [start] = await once(client.socket, 'data');
      if (!start.startsWith('HTTP/1.1 200')) throw new Error(`A call failed: ${start}`);
    }
    return ((await server.ask('kept')) - before) / streams / 1000;
  };
  await compare('An open stream whose body was 1 MB', 'KB kept', forEach(servers, keptForEach), 3);
  for (const client of clients) client.close();
  await stopAll(servers);
}

export async function measure() {
  await peakMemory();
  await longStreams();
  await keptByStreams();
}
