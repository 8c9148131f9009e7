import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { sized } from './size.js';

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const CLI = inRepository('dist/cli/bin.js');

const root = mkdtempSync(join(tmpdir(), 'holdpoint-bench-'));
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(root, { recursive: true, force: true });
});

export const newFolder = () => mkdtempSync(join(root, 'run-'));

export function succeeded({ ok, value, error }) {
  if (!ok) throw new Error(error.message);
  return value;
}

let schemas = 0;

/** The URL of an empty store in the throwaway cluster. */
export async function newSchema(postgres) {
  const name = `bench_${process.pid}_${++schemas}`;
  const client = new pg.Client(postgres);
  await client.connect();
  await client.query(`CREATE SCHEMA ${name}`).finally(() => client.end());
  const url = new URL(postgres);
  url.searchParams.set('options', `--search_path=${name}`);
  return url.href;
}

/** For each kind of store that is at hand, a function that gives the location of an empty one. */
export const storesWith = (postgres) => ({
  SQLite: () => join(newFolder(), 'state.db'),
  ...(postgres && { PostgreSQL: () => newSchema(postgres) }),
});

const TELL_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error("\\n"+process.resourceUsage().maxRSS))';

/** Runs a Node program in an empty environment, and gives its JSON output, its time and its peak memory. */
export function runMeasured(args, { cwd, env = {} } = {}) {
  const start = performance.now();
  const options = { cwd, env, encoding: 'utf8', maxBuffer: Infinity };
  const { stdout, stderr } = spawnSync(process.execPath, ['--import', TELL_PEAK, ...args], options);
  const seconds = (performance.now() - start) / 1000;
  if (!stdout) throw new Error(`${args.join(' ')} gave no output: ${stderr}`);
  return { json: JSON.parse(stdout), seconds, megabytes: stderr.trim().split('\n').at(-1) / 1024 };
}

/** Starts a Node program, and waits for it to print `ready`. */
export async function startProgram(args, ready, options = {}) {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'], ...options });
  children.add(child);
  let printed = '';
  const match = await new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error(`${args[0]} ended before it was ready: ${printed}`)));
    child.stdout.on(
      'data',
      (chunk) => printed.length < 10_000 && ready.test((printed += chunk)) && resolve(ready.exec(printed)),
    );
  });
  const exited = once(child, 'exit');
  const stop = () => (children.delete(child), child.kill(), exited);
  return { child, pid: child.pid, match, stop };
}

/** One shared budget, and at scale 1 ten models. */
export function policyAt(scale, base_url = 'http://127.0.0.1:9/v1') {
  const model = {
    provider: 'main',
    tool_calling: true,
    context_tokens: 128_000,
    price: { input: 3, output: 15 },
  };
  return {
    providers: { main: { api: 'openai', base_url } },
    models: Object.fromEntries(Array.from({ length: 10 * scale }, (_, index) => [`model-${index}`, model])),
    routing: { tiers: { default: { model: 'model-0', requires: { tool_calling: true } } } },
    guardrails: { max_cost: 1_000_000, max_steps: 100_000_000 },
    budgets: { shared: { max_cost: 1_000_000, per: 'day' } },
  };
}

export const CALL = { budget: 'shared', input_tokens: 1000, max_output_tokens: 100 };

/** At scale 1, 1,000 plans with 10,000 audit entries. */
export async function addHistory(engine, scale) {
  const reply = () => ({ usage: { input_tokens: 250, output_tokens: 20 } });
  for (let round = 0; round < 5 * scale; round++) {
    await Promise.all(
      Array.from({ length: sized(1000) }, (_, index) =>
        engine.call({ ...CALL, plan: `old-${round % scale}-${index}` }, reply),
      ),
    );
  }
}
