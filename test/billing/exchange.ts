import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { serve } from '../../src/serve.js';
import { succeeded } from '../../src/testing/expect.js';
import { startScriptedProvider } from '../../src/testing/scripted/provider.js';
import { jsonHeaders, send } from '../server/support/client.js';
import { closing, scratchFolder } from '../support/scratch.js';

export const [CHAT, RESPONSES, MESSAGES] = ['/v1/chat/completions', '/v1/responses', '/v1/messages'];
export const [IMAGES, TRANSCRIPTIONS] = ['/v1/images/generations', '/v1/audio/transcriptions'];

/** A reply's events, as a provider streams them. */
export const stream = (...events) => ({
  raw: events
    .map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    .join(''),
  headers: { 'content-type': 'text/event-stream' },
});

export const whole = (body, status = 200) => ({
  status,
  raw: JSON.stringify(body),
  headers: { 'content-type': 'application/json' },
});

async function encode(path, fields) {
  if (path !== TRANSCRIPTIONS) return { body: JSON.stringify(fields), headers: {} };
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  const encoded = new Response(form);
  const headers = { 'content-type': encoded.headers.get('content-type') };
  return { body: Buffer.from(await encoded.arrayBuffer()), headers };
}

/** A real server in front of one scripted provider, which is `open` for OpenAI's API and `claude` for Anthropic's. */
export async function startGateway(test, { catalog = undefined, settings = {}, ...policy }) {
  const provider = closing(test, await startScriptedProvider());
  const providers = {
    open: { api: 'openai', base_url: provider.url, ...settings },
    claude: { api: 'anthropic', base_url: provider.url },
  };
  const file = catalog && join(scratchFolder(), 'catalog.json');
  if (file) writeFileSync(file, JSON.stringify(catalog));
  const document = { providers, ...(file && { catalogs: [file] }), ...policy };
  const log = new Writable({ write: (_line, _encoding, done) => done() });
  const server = closing(test, await serve({ policy: { document }, store: 'memory', port: 0, env: {}, log }));
  const { holdpoint } = server;
  const { key } = succeeded(await holdpoint.keys.create({ name: 'agent', role: 'agent' }));
  let plans = 0;

  /** Sends one request in a plan of its own unless `plan` names one, and gives what came of it. */
  async function exchange(path, { plan: id = `plan-${++plans}`, ...fields }, ...replies) {
    const before = provider.requests.length;
    provider.script(...replies);
    const { body, headers } = await encode(path, { model: 'm', ...fields });
    const sent = { path, body, headers: jsonHeaders(key, { 'x-holdpoint-plan': id, ...headers }) };
    const { status, text } = await send(server.url, sent).ended;
    const plan = await holdpoint.plans.show(id);
    const entries = [];
    if (plan.ok) for await (const entry of holdpoint.audit.export(id)) entries.push(entry);
    const settlement = entries.findLast(({ event_type }) => event_type === 'settlement')?.context;
    return {
      status,
      text,
      code: status >= 400 ? JSON.parse(text).error?.code : undefined,
      received: provider.requests.slice(before).map((request) => request.body),
      charge: plan.value?.spent,
      held: entries.findLast(({ event_type }) => event_type === 'call')?.context.held,
      estimated: settlement?.estimated,
      settlement,
    };
  }
  return { exchange, holdpoint, document };
}
