// Which headers cross the gateway. Both lists are closed, so that no key, cookie or account does.
import type { Api } from '../core/models/model.js';
import type { HeaderMap, ProviderRequest } from './provider.js';

const SENT_ON: Readonly<Record<Api, RegExp>> = {
  anthropic: /^(trace(parent|state)|anthropic-.*)$/,
  openai: /^(trace(parent|state)|openai-beta|x-codex-(beta-features|turn-state)|x-openai-internal-codex-.*)$/,
};
const PASSED_BACK =
  /^(content-type|retry-after(-ms)?|x-should-retry|(x-)?request-id|trace(parent|state|response)|x-ratelimit-.*|anthropic-.*|x-codex-turn-state)$/;
const CREDENTIAL_OR_ACCOUNT = /-(key|token|secret|auth\w*|cookie|organization|workspace|account)(-|$)/;
const ANTHROPIC_VERSION = '2023-06-01';

export const isPassedBack = (name: string): boolean =>
  PASSED_BACK.test(name) && (name.includes('ratelimit') || !CREDENTIAL_OR_ACCOUNT.test(name));

function keyHeader({ api, api_key_header }: ProviderRequest['settings'], key: string): HeaderMap {
  if (api_key_header !== undefined) return { [api_key_header]: key };
  return api === 'openai' ? { authorization: `Bearer ${key}` } : { 'x-api-key': key };
}

export function headersFor(
  { settings, headers, contentType, body }: ProviderRequest,
  key: string | undefined,
): HeaderMap {
  const sentOn = Object.entries(headers).filter(
    ([name]) => SENT_ON[settings.api]?.test(name) && !CREDENTIAL_OR_ACCOUNT.test(name),
  );
  return {
    'content-type': contentType,
    'accept-encoding': 'identity',
    'user-agent': 'holdpoint',
    ...(settings.api === 'anthropic' && { 'anthropic-version': ANTHROPIC_VERSION }),
    ...Object.fromEntries(sentOn),
    ...settings.headers,
    ...(key !== undefined && keyHeader(settings, key)),
    'content-length': String(body.length),
  };
}
