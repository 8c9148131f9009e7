// Does admission slow down as a plan's audit trail grows? Usage: node bench/admission.js [STORE]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openHoldpoint } from '../dist/index.js';

const ROUNDS = 50;
const CALLS_IN_ROUND = 10;

const folder = mkdtempSync(join(tmpdir(), 'holdpoint-bench-'));
const policy = {
  document: { models: { m: { price: { input: 1, output: 1 } } }, guardrails: { max_cost: 1000 } },
};
const engine = openHoldpoint({ policy, store: process.argv[2] ?? join(folder, 'state.db') });

async function planWith(plan, count) {
  const entry = { timestamp: '2026-03-01T09:00:00Z', event_type: 'step', result: 'allowed' };
  await engine.plans.load(plan, { audit_trail: { entries: Array(count).fill(entry) } });
}

async function timeCalls(plan, times) {
  for (let call = 0; call < CALLS_IN_ROUND; call++) {
    const start = performance.now();
    const admitted = await engine.calls.admit({ plan, model: 'm', input_tokens: 100, max_output_tokens: 10 });
    times.push(performance.now() - start);
    if (!admitted.ok) throw new Error(admitted.error.message);
  }
}

const times = { 10: [], '100,000': [] };
await planWith('long', 100_000);
for (let round = 0; round < ROUNDS; round++) {
  // A new short plan each round, so that it stays short.
  await planWith(`short-${round}`, 10);
  await timeCalls(`short-${round}`, times[10]);
  await timeCalls('long', times['100,000']);
}
for (const [entries, all] of Object.entries(times)) {
  console.log(`${entries} entries: median ${all.sort((a, b) => a - b)[all.length >> 1].toFixed(3)} ms`);
}
await engine.close();
rmSync(folder, { recursive: true });
