// Does replay's memory stay flat? It replays 100,000 and then 1,000,000 audit entries through the built CLI.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openHoldpoint } from '../dist/index.js';

const AT_ONCE = 1000;
const CLI = fileURLToPath(new URL('../dist/cli/bin.js', import.meta.url));
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

const folder = mkdtempSync(join(tmpdir(), 'holdpoint-bench-'));
const policy = join(folder, 'holdpoint.yaml');
writeFileSync(
  policy,
  'models: { m: { price: { input: 1, output: 1 } } }\nbudgets: { all: { max_cost: 1000 } }',
);
const engine = openHoldpoint({ policy, env: {} });

// A plan for each call is the hardest case, as the ledger then grows with the traffic.
let calls = 0;
const call = () =>
  engine.call(
    { plan: `plan-${calls++}`, budget: 'all', model: 'm', input_tokens: 100, max_output_tokens: 10 },
    () => ({ usage: { input_tokens: 9, output_tokens: 9 } }),
  );

for (const entries of [100_000, 1_000_000]) {
  while (calls * 2 < entries) await Promise.all(Array.from({ length: AT_ONCE }, call));
  const start = performance.now();
  const lines = execFileSync(process.execPath, ['--import', REPORT_PEAK, CLI, 'replay'], {
    cwd: folder,
    env: {},
    encoding: 'utf8',
  })
    .trim()
    .split('\n');
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`${entries} entries: ${seconds} s, peak ${Math.round(lines.at(-1) / 1024)} MB. ${lines[0]}`);
}
await engine.close();
rmSync(folder, { recursive: true });
