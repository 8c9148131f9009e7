import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { compare, judge, median } from '../parts/compare.js';
import {
  openClient,
  startBareProxy,
  startHoldpoint,
  startProvider,
  STREAM_SECONDS,
} from '../parts/traffic.js';

const STREAMS = 1000;

/** Each client streams twice in a row, from evenly spread starts. The second streams begin with 1,000 open. */
const firstByteOn = (server) => async () => {
  async function streamTwice(_, index) {
    await sleep((index * STREAM_SECONDS * 1000) / STREAMS);
    const client = await openClient(server, `plan-${index}`, { stream: true });
    await client.send();
    return client.send().finally(() => client.close());
  }
  return median(await Promise.all(Array.from({ length: STREAMS }, streamTwice)));
};

export async function measure() {
  const provider = await startProvider();
  const [ours, bare] = [await startHoldpoint(provider, 1), await startBareProxy(provider)];
  const contenders = { Holdpoint: firstByteOn(ours), 'bare proxy': firstByteOn(bare) };
  const times = await compare(
    `First byte with ${STREAMS} open streams, from a provider with no delay`,
    'ms',
    contenders,
    3,
  );
  judge("times the bare proxy's wait", times.Holdpoint / times['bare proxy'], { atMost: 2 });
  const status = `/proc/${ours.pid}/status`;
  if (existsSync(status))
    judge('peak memory, MB', /VmHWM:\s+(\d+)/.exec(readFileSync(status, 'utf8'))[1] / 1024, { atMost: 300 });
  await Promise.all([ours.stop(), bare.stop()]);
}
