// What does the last page of a long list cost, and how long do other requests wait meanwhile?
// Usage: node bench/paging.js [POSTGRES_URL], which must name an empty database.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Writable } from 'node:stream';
import { serve } from '../dist/serve.js';

const PLANS = 200_000;
const PAGE = 1000;

const folder = mkdtempSync(join(tmpdir(), 'holdpoint-bench-'));
const server = await serve({
  policy: { document: {} },
  store: process.argv[2] ?? join(folder, 'state.db'),
  port: 0,
  log: new Writable({ write: (_line, _encoding, done) => done() }),
});
const { holdpoint } = server;
const { key } = (await holdpoint.keys.create({ name: 'bench', role: 'operator' })).value;
for (let first = 0; first < PLANS; first += PAGE) {
  const check = (_, index) =>
    holdpoint.checkTools({ plan: `p${first + index}`, calls: [{ name: 'search' }] });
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
  return { result, milliseconds: performance.now() - start, stall: delay.max / 1e6 };
}

for (const method of ['plan.list', 'audit.export']) {
  const pages = [await timed(method, { cursor: null })];
  for (let cursor; (cursor = pages.at(-1).result.next_cursor);) {
    const { result, ...times } = await timed(method, { cursor });
    pages.push({ ...times, result: { next_cursor: result.next_cursor } });
  }
  const skipping = await timed(method, { offset: PLANS - PAGE });
  const shown = ({ milliseconds, stall }) =>
    `${milliseconds.toFixed(0)} ms, longest stall ${stall.toFixed(0)} ms`;
  console.log(
    `${method}, page ${pages.length}: by cursor ${shown(pages.at(-1))}; by offset ${shown(skipping)}`,
  );
}
await server.close();
rmSync(folder, { recursive: true });
