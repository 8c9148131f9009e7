// The operator's side: what `holdpoint serve` and `holdpoint key create` do, with a scripted provider.
import { readFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { parse } from 'yaml';
import { serve } from '../../dist/serve.js';
import { startScriptedProvider } from '../../dist/testing/scripted/provider.js';

const PLAN = 'research';

/** Each reply asks for the next page, and reports long reasoning and a prompt that has grown by a page. */
async function startEndlessModel() {
  const provider = await startScriptedProvider();
  for (let page = 1; page <= 100; page++) {
    const usage = { input: 60 + 80 * (page - 1), output: 1800 };
    provider.script({ tools: [{ name: 'search', arguments: { page } }], usage });
  }
  return provider;
}

export async function startGateway() {
  const provider = await startEndlessModel();
  const document = parse(readFileSync(new URL('holdpoint.yaml', import.meta.url), 'utf8'));
  document.providers.main.base_url = provider.url;

  const log = new Writable({ write: (_line, _encoding, done) => done() });
  const server = await serve({
    policy: { document, directory: import.meta.dirname },
    store: 'memory',
    port: 0,
    log,
  });
  const made = await server.holdpoint.keys.create({ name: 'researcher', role: 'agent', plan: PLAN });

  return {
    url: `${server.url}/v1`,
    key: made.value.key,
    async summary() {
      const { spent, guardrails } = (await server.holdpoint.plans.show(PLAN)).value;
      return `The provider got ${provider.requests.length} calls. The plan spent $${spent} of its $${guardrails.max_cost}.`;
    },
    async close() {
      await server.close();
      await provider.close();
    },
  };
}
