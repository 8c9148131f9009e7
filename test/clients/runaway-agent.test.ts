import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { promisify } from 'node:util';

const EXAMPLE = 'examples/runaway-agent';

/** Runs with an empty environment, so with no API key. It rejects unless the exit status is 0. */
async function node(...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, args, { env: {}, timeout: 120_000 })).stdout;
}

test('the runaway agent is stopped within its budget, as its README shows', async () => {
  const output = await node(`${EXAMPLE}/agent.js`);
  assert.match(output, /^This agent uses a scripted provider/);
  assert.match(output, /^Stopped with budget_exhausted/m);

  const costs = [...output.matchAll(/^Step \d+: .* for \$(.+)$/gm)].map(([, cost]) => Number(cost));
  const [, calls, spent] = /got (\d+) calls\. The plan spent \$(\S+) of its \$0\.25\./.exec(output) ?? [];
  assert.equal(Number(calls), costs.length, 'The refused call never reached the provider.');
  assert.equal(costs.reduce((sum, cost) => sum + cost).toFixed(6), Number(spent).toFixed(6));
  assert.ok(Number(spent) > 0.15 && Number(spent) <= 0.25, spent);

  const [, shown] = /```text\n([^`]+)```/.exec(readFileSync(`${EXAMPLE}/README.md`, 'utf8')) ?? [];
  for (const part of shown.split('…\n')) assert.ok(output.includes(part), `Not printed: ${part}`);
});

test('its features pass', async () => {
  const report = await node('dist/cli/bin.js', 'test', '--policy', `${EXAMPLE}/holdpoint.yaml`, '--json');
  const { passed, failed } = JSON.parse(report);
  assert.deepEqual({ passed, failed }, { passed: 10, failed: 0 });
});
