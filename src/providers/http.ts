import { Agent, type Dispatcher } from 'undici';
import { describeError } from '../core/errors.js';
import type { ProviderSettings } from '../core/policy.js';
import { neverConnected } from '../engine/calls/running.js';
import {
  type Headers,
  NotSentError,
  type Provider,
  type ProviderReply,
  type ProviderRequest,
} from '../engine/gateway/wire.js';

// Nothing else of the caller's goes on, so its key, cookies and account cannot reach a provider.
const SENT_ON = ['anthropic-version', 'anthropic-beta', 'openai-beta'];
const PASSED_BACK =
  /^(content-type|retry-after(-ms)?|(x-)?request-id|x-ratelimit-.*|anthropic-ratelimit-.*)$/;
const ANTHROPIC_VERSION = '2023-06-01';
// A shorter key is a placeholder such as "none", and removing that word would damage replies.
const SHORTEST_SECRET = 8;
const LINGER_MILLISECONDS = 1000;

function keyOf({ api_key_env }: ProviderSettings, env: Headers): string | undefined {
  if (api_key_env === undefined) return undefined;
  const key = env[api_key_env]?.trim();
  if (key && /^[ -~]+$/.test(key)) return key;
  throw new NotSentError(
    `the variable ${api_key_env} ${key ? 'holds characters that a key cannot have' : 'is not set'}`,
  );
}

function headersFor({ settings, headers, contentType }: ProviderRequest, key: string | undefined): Headers {
  const sent: Record<string, string | undefined> = {
    'content-type': contentType,
    'accept-encoding': 'identity',
    'user-agent': 'holdpoint',
  };
  for (const name of SENT_ON) if (name.startsWith(settings.api)) sent[name] = headers[name];
  if (settings.api === 'openai') return { ...sent, authorization: key && `Bearer ${key}` };
  return { ...sent, 'anthropic-version': sent['anthropic-version'] ?? ANTHROPIC_VERSION, 'x-api-key': key };
}

async function* chunksOf(body: Dispatcher.ResponseData['body']): AsyncGenerator<Uint8Array> {
  try {
    yield* body.iterator({ destroyOnReturn: false });
  } finally {
    // A stream is left at its last event. Letting it close by itself keeps the connection for the next call.
    if (!body.closed)
      body.dump({ limit: Infinity, signal: AbortSignal.timeout(LINGER_MILLISECONDS) }).catch(() => undefined);
  }
}

/** Calls providers over HTTP, with their keys from `env`. It follows no redirect. */
export function httpProvider(env: Headers): Provider & { close(): Promise<void> } {
  const agent = new Agent();
  async function send(request: ProviderRequest): Promise<ProviderReply> {
    const { settings, path, body, signal } = request;
    const key = keyOf(settings, env);
    const scrub = (text: string): string =>
      key && key.length >= SHORTEST_SECRET ? text.replaceAll(key, '[redacted]') : text;
    const { origin, pathname, search } = new URL(settings.base_url);
    const timeout = settings.timeout_seconds * 1000;
    const reply = await agent
      .request({
        method: 'POST',
        origin,
        path: pathname.replace(/\/$/, '') + path + search,
        headers: headersFor(request, key),
        body,
        signal,
        headersTimeout: timeout,
        bodyTimeout: timeout,
      })
      .catch((cause: unknown) => {
        throw neverConnected(cause) ? new NotSentError(describeError(cause)) : cause;
      });
    // Nobody may be reading yet when the call is cancelled, and an unheard error would end the process.
    reply.body.on('error', () => undefined);
    const headers: Record<string, string> = {};
    for (const [name, value] of Object.entries(reply.headers))
      if (PASSED_BACK.test(name)) headers[name] = scrub(String(value));
    return { status: reply.statusCode, headers, body: chunksOf(reply.body), scrub };
  }
  return { send, close: () => agent.destroy() };
}
