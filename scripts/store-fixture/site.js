// What writing a fixture and checking one have in common.
import { Writable } from 'node:stream';
import { openStore } from '../../dist/index.js';
import { KINDS } from '../../dist/engine/indexes.js';
import { serve } from '../../dist/serve.js';
import { startScriptedProvider } from '../../dist/testing/scripted/provider.js';

export async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

/** A server on the store, with a scripted provider. Its clock stands at `now`, so nothing ever expires. */
export async function openSite(location, { policy, now }) {
  const store = await openStore(location);
  const provider = await startScriptedProvider();
  const clock = { now: () => now };
  const server = await serve({
    policy: { document: { ...policy, providers: { main: { api: 'openai', base_url: provider.url } } } },
    store,
    clock,
    env: {},
    port: 0,
    log: new Writable({ write: (_line, _encoding, done) => done() }),
  });
  const chat = (key, body) =>
    fetch(`${server.url}/v1/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body,
    });
  const close = () => server.close().finally(() => provider.close());
  return { holdpoint: server.holdpoint, url: server.url, store, clock, provider, chat, close };
}

/** What the store shows its users, and how many records of each kind are behind that. */
export async function readEverything({ holdpoint, store }, session_id) {
  const records = {};
  for (const kind of KINDS) records[kind] = (await store.list(kind, { limit: 1000 })).length;
  const reads = {
    records,
    plans: await all(holdpoint.plans.list()),
    approvals: await all(holdpoint.approvals.list()),
    tasks: await all(holdpoint.tasks.list()),
    keys: await all(holdpoint.keys.list()),
    session: await holdpoint.sessions.get({ session_id }),
    heads: await all(holdpoint.audit.heads()),
    audit: await all(holdpoint.audit.export()),
  };
  return JSON.parse(JSON.stringify(reads));
}
