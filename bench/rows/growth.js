// How many bytes does a call through the gateway add to a SQLite store?
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure } from '../parts/compare.js';
import { CLI, newFolder, policyAt, startProgram } from '../parts/setup.js';
import { sized } from '../parts/size.js';
import { startProvider } from '../parts/traffic.js';

const CALLS = 50 * sized(60);
const AT_ONCE = 20;
const body = JSON.stringify({
  model: 'auto',
  max_tokens: 100,
  messages: [{ role: 'user', content: 'A question. '.repeat(80) }],
});

const CASES = [
  { name: 'allowed, 50 calls to a plan', status: 200, plan: (call) => `ticket-${call % (CALLS / 50)}` },
  { name: 'allowed, no plan named', status: 200 },
  { name: 'refused, all in one plan', status: 402, plan: () => 'ticket' },
  { name: 'refused, no plan named', status: 402 },
  { name: 'refused, a new plan each time', status: 402, plan: (call) => `ticket-${call}` },
];

async function growthOf(provider, { status, plan }) {
  const cwd = newFolder();
  const policy = policyAt(1, `${provider}/v1`);
  if (status !== 200) policy.budgets.shared.max_cost = 0;
  writeFileSync(join(cwd, 'holdpoint.yaml'), JSON.stringify(policy));
  const create = [CLI, 'key', 'create', 'agent', '--role', 'agent', '--budget', 'shared', '--json'];
  const { key } = JSON.parse(execFileSync(process.execPath, create, { cwd, env: {} }));
  const folder = join(cwd, '.holdpoint');
  const size = () => readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
  const before = size();

  const server = await startProgram([CLI, 'serve', '--port', '0'], /listening on (http:\S+)/, {
    cwd,
    env: {},
  });
  let sent = 0;
  async function client() {
    while (sent < CALLS) {
      const call = sent++;
      const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
      if (plan) headers['x-holdpoint-plan'] = plan(call);
      const reply = await fetch(`${server.match[1]}/v1/chat/completions`, { method: 'POST', headers, body });
      const text = await reply.text();
      if (reply.status !== status) throw new Error(`A call got ${reply.status}: ${text}`);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, client));
  // Stopping moves the write-ahead log into the file.
  await server.stop();
  return (size() - before) / CALLS;
}

export async function measure() {
  const provider = await startProvider();
  for (const [index, each] of CASES.entries())
    figure(each.name, await growthOf(provider, each), index === 0 ? 'Stored for each call (bytes)' : '');
}
