import { Agent } from 'undici';
import { describeError } from '../core/errors.js';
import type { ProviderSettings } from '../core/policy.js';
import { ReplyReader } from './reply-reader.js';
import { neverConnected } from './unsent.js';
import {
  type Headers,
  NotSentError,
  type Provider,
  type ProviderReply,
  type ProviderRequest,
} from './wire.js';

// Nothing else of the caller's goes on, so its key, cookies and account cannot reach a provider.
const SENT_ON = ['anthropic-version', 'anthropic-beta', 'openai-beta'];
const PASSED_BACK =
  /^(content-type|retry-after(-ms)?|(x-)?request-id|x-ratelimit-.*|anthropic-ratelimit-.*)$/;
const ANTHROPIC_VERSION = '2023-06-01';
// A shorter key is a placeholder such as "none", and removing that word would damage replies.
const SHORTEST_SECRET = 8;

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
  if (settings.api === 'openai') {
    sent.authorization = key && `Bearer ${key}`;
  } else {
    sent['anthropic-version'] ??= ANTHROPIC_VERSION;
    sent['x-api-key'] = key;
  }
  return sent;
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
    const reader = new ReplyReader(signal);
    agent.dispatch(
      {
        method: 'POST',
        origin,
        path: pathname.replace(/\/$/, '') + path + search,
        headers: headersFor(request, key),
        body,
        headersTimeout: timeout,
        bodyTimeout: timeout,
      },
      reader,
    );
    const head = await reader.begun.catch((cause: unknown) => {
      throw neverConnected(cause) ? new NotSentError(describeError(cause)) : cause;
    });
    const headers: Record<string, string> = {};
    for (const name of Object.keys(head.headers))
      if (PASSED_BACK.test(name)) headers[name] = scrub(String(head.headers[name]));
    return { status: head.status, headers, body: reader, scrub };
  }
  return { send, close: () => agent.destroy() };
}
