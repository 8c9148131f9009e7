// What does the last page of a long list cost, and how long do other requests wait meanwhile?
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Writable } from 'node:stream';
import { serve } from '../../dist/serve.js';
import { figure } from '../parts/compare.js';
import { storesWith, succeeded } from '../parts/setup.js';
import { counted, sized } from '../parts/size.js';

const PAGE = 1000;
const PAGES = sized(200, 2);

async function serverWithPlans(store) {
  const log = new Writable({ write: (_line, _encoding, done) => done() });
  const server = await serve({ policy: { document: {} }, store, port: 0, log });
  const { holdpoint } = server;
  const { key } = succeeded(await holdpoint.keys.create({ name: 'bench', role: 'operator' }));
  for (let page = 0; page < PAGES; page++) {
    const check = (_, index) =>
      holdpoint.checkTools({ plan: `p${page * PAGE + index}`, calls: [{ name: 'search' }] });
    await Promise.all(Array.from({ length: PAGE }, check));
  }

  async function timed(method, params) {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    const start = performance.now();
    const reply = await fetch(`${server.url}/rpc`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    });
    const { result, error } = await reply.json();
    delay.disable();
    if (error) throw new Error(error.message);
    return { cursor: result.next_cursor, milliseconds: performance.now() - start, stall: delay.max / 1e6 };
  }
  return { timed, close: () => server.close() };
}

export async function measure({ postgres }) {
  for (const [kind, newStore] of Object.entries(storesWith(postgres))) {
    const { timed, close } = await serverWithPlans(await newStore());
    for (const method of ['plan.list', 'audit.export']) {
      let last = await timed(method, { cursor: null });
      while (last.cursor) last = await timed(method, { cursor: last.cursor });
      const skipping = await timed(method, { offset: (PAGES - 1) * PAGE });
      figure(
        'by cursor',
        last.milliseconds,
        `The last of ${counted(PAGES)} pages of \`${method}\`, on ${kind} (ms)`,
      );
      figure('by cursor, others wait', last.stall);
      figure('by offset', skipping.milliseconds);
      figure('by offset, others wait', skipping.stall);
    }
    await close();
  }
}
