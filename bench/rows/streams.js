import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { judge } from '../parts/compare.js';
import { openClient, startHoldpoint, startProvider, STREAM_SECONDS } from '../parts/traffic.js';

const STREAMS = 1000;
const STREAMS_PER_CLIENT = 8;

export async function measure() {
  if (!existsSync('/proc/self/status')) return console.error('Peak memory was left out: it needs Linux.');
  const server = await startHoldpoint(await startProvider(), 1);
  // The clients start evenly spread, and each streams again as soon as its stream ends.
  async function keepStreaming(_, index) {
    await sleep((index * STREAM_SECONDS * 1000) / STREAMS);
    const client = await openClient(server, `plan-${index}`, { stream: true });
    for (let stream = 0; stream < STREAMS_PER_CLIENT; stream++) await client.send();
    client.close();
  }
  await Promise.all(Array.from({ length: STREAMS }, keepStreaming));
  const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'));
  judge('peak memory, MB', kilobytes / 1024, {
    atMost: 300,
    work: '`holdpoint serve` with 1,000 open streams',
  });
  await server.stop();
}
