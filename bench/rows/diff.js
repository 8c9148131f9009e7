// Every rule is on the same tool, and has its limit raised.
import { strictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, figure } from '../parts/compare.js';
import { CLI, newFolder, runMeasured } from '../parts/setup.js';
import { sized } from '../parts/size.js';

const FEW = sized(50, 2);

function timeOfDiff(count) {
  const cwd = newFolder();
  for (const [file, limit] of Object.entries({ 'old.yaml': 100, 'new.yaml': 200 })) {
    const rules = Array.from({ length: count }, (_, index) => ({
      name: `rule_${index}`,
      tool: 'pay',
      args: { account: 'string', amount: 'int' },
      when: `args.account == "account_${index}" && args.amount > ${limit}`,
      decision: 'deny',
    }));
    writeFileSync(join(cwd, file), JSON.stringify({ tools: { rules } }));
  }
  return () => {
    const { json, seconds } = runMeasured([CLI, 'diff', 'old.yaml', 'new.yaml', '--json'], { cwd });
    strictEqual(json.changes?.length, count, JSON.stringify(json).slice(0, 2000));
    return seconds;
  };
}

export async function measure() {
  const contenders = Object.fromEntries(
    [FEW, 10 * FEW].map((count) => [`${count} rules`, timeOfDiff(count)]),
  );
  const [few, many] = Object.values(
    await compare('`holdpoint diff` of changed rules on one tool', 'seconds', contenders, 3),
  );
  figure('times the cost, at 10× the rules', many / few);
}
