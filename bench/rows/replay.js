// Is replay's time linear and its memory flat? A plan for each call is the hardest case, as the ledger then grows
// with the traffic.
import { strictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openHoldpoint } from '../../dist/index.js';
import { figure } from '../parts/compare.js';
import { CLI, newFolder, runMeasured } from '../parts/setup.js';
import { counted, sized } from '../parts/size.js';

const AT_ONCE = sized(1000);
const CALL = { budget: 'all', model: 'm', input_tokens: 100, max_output_tokens: 10 };

export async function measure() {
  const cwd = newFolder();
  const policy = join(cwd, 'holdpoint.yaml');
  writeFileSync(
    policy,
    'models: { m: { price: { input: 1, output: 1 } } }\nbudgets: { all: { max_cost: 1000 } }',
  );
  const engine = openHoldpoint({ policy, env: {} });
  let calls = 0;
  const call = () =>
    engine.call({ ...CALL, plan: `plan-${calls++}` }, () => ({
      usage: { input_tokens: 9, output_tokens: 9 },
    }));

  for (const entries of [sized(100_000), sized(1_000_000)]) {
    // A call leaves two entries.
    while (calls * 2 < entries) await Promise.all(Array.from({ length: AT_ONCE }, call));
    const { json, seconds, megabytes } = runMeasured([CLI, 'replay', '--json'], { cwd });
    strictEqual(json.calls, calls);
    figure('seconds', seconds, `Replay of ${counted(calls * 2)} audit entries`);
    figure('peak memory, MB', megabytes);
  }
  await engine.close();
}
