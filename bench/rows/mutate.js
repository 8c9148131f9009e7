// Each tool rule is on a tool of its own, and has one scenario at its boundary.
import { ok, strictEqual } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure } from '../parts/compare.js';
import { projectWith } from '../parts/project.js';
import { CLI, runMeasured } from '../parts/setup.js';
import { sized } from '../parts/size.js';

const FEW = sized(50, 2);

function mutate(count) {
  const rules = Array.from({ length: count }, (_, index) => ({
    name: `rule_${index}`,
    tool: `tool_${index}`,
    args: { amount: 'int' },
    when: 'args.amount > 100',
    decision: 'deny',
  }));
  const { folder } = projectWith(
    rules.map(
      ({ name, tool }) =>
        `When the agent uses the tool "${tool}" with "amount: 101"\nThen the tool call is denied by "${name}"`,
    ),
  );
  writeFileSync(join(folder, 'holdpoint.yaml'), JSON.stringify({ tools: { rules } }));
  const args = ['--max-old-space-size=512', CLI, 'test', '--mutate', '--json'];
  const { json, seconds, megabytes } = runMeasured(args, { cwd: folder });
  // Nothing is mutated unless every scenario passes.
  strictEqual(json.passed, count, JSON.stringify(json));
  ok(json.problems.length === 0, JSON.stringify(json.problems));
  figure('seconds', seconds, `\`holdpoint test --mutate\` on ${count} tool rules, 512 MB heap`);
  figure('peak memory, MB', megabytes);
  return seconds;
}

export function measure() {
  const [few, many] = [FEW, 10 * FEW].map(mutate);
  figure('times the cost, at 10× the rules', many / few);
}
