import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { openHoldpoint } from '../../../src/index.js';
import { succeeded } from '../../../src/testing/expect.js';
import { startScriptedProvider } from '../../../src/testing/scripted/provider.js';
import { closing, scratchFolder } from '../../support/scratch.js';
import { jsonHeaders, send, type Sent } from './client.js';
import { startServerProgram } from './program.js';

export const PROVIDER_KEY = 'sk-provider-5f1c09a7e2';

/** A folder with a policy and a store, from which built servers can be run. 10,000 tokens out cost $1.00. */
export async function newSite(test: TestContext, { more = {}, store: given = '' } = {}) {
  const folder = scratchFolder();
  const store = given || join(folder, 'state.db');
  const provider = closing(test, await startScriptedProvider());
  provider.always({ text: 'Hello there, and welcome.', usage: { input: 10, output: 100 } });
  const price = { input: 0, output: 100 };
  const policy = {
    providers: {
      main: { api: 'openai', base_url: provider.url, api_key_env: 'PROVIDER_KEY' },
      claude: { api: 'anthropic', base_url: provider.url, api_key_env: 'PROVIDER_KEY' },
    },
    models: {
      atlas: { provider: 'main', price },
      wren: { provider: 'main', price },
      sonata: { provider: 'claude', price },
    },
    ...more,
  };

  /** Replaces a file whole, as an editor does. */
  function write(name: string, content: string | object): void {
    writeFileSync(join(folder, 'next'), typeof content === 'string' ? content : JSON.stringify(content));
    renameSync(join(folder, 'next'), join(folder, name));
  }
  write('holdpoint.yaml', policy);

  const { catalogs, ...withoutFiles } = policy as Record<string, unknown>;
  const engine = closing(test, openHoldpoint({ policy: { document: withoutFiles }, store, env: {} }));
  const newKey = async (input: Parameters<typeof engine.keys.create>[0]) =>
    succeeded(await engine.keys.create(input)).key;
  const key = await newKey({ name: 'olga', role: 'operator' });

  async function serve(env: Record<string, string> = {}, ...flags: string[]) {
    const argv = ['serve', '--port', '0', '--store', store, ...flags];
    const server = closing(test, await startServerProgram(argv, folder, { PROVIDER_KEY, ...env }));
    const call = (sent: Sent, headers: Record<string, string> = {}) =>
      send(server.url, { ...sent, headers: jsonHeaders(key, { ...sent.headers, ...headers }) });
    return { ...server, call };
  }

  const plan = async (id: string) => succeeded(await engine.plans.show(id));
  return { store, provider, policy, write, key, newKey, engine, plan, serve };
}
