import * as z from 'zod';
import { APIS } from '../../core/models/model.js';
import type { ProviderSettings } from '../../core/policy.js';
import { hostDefaults } from '../hosts.js';
import type { Member } from '../section.js';

const DEFAULT_TIMEOUT_SECONDS = 600;
const VENDOR_URLS = { openai: 'https://api.openai.com/v1', anthropic: 'https://api.anthropic.com/v1' };

export const providerSchema = z.strictObject({
  api: z.enum(APIS).describe('The wire format that the provider speaks.'),
  base_url: z
    .string()
    .optional()
    .describe("An http or https address that includes /v1. Default: that of the api's own vendor."),
  api_key_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/)
    .optional()
    .describe('The name of the environment variable that holds the key. Without it, no key is sent.'),
  timeout_seconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe('The longest wait for the first byte of a reply, and for each later one. Default: 600.'),
  output_limit_key: z
    .enum(['max_completion_tokens', 'max_tokens'])
    .optional()
    .describe(
      'The key for an output limit that is added to a chat request. Default: what the host is known to take.',
    ),
  stream_usage: z
    .boolean()
    .optional()
    .describe(
      'Whether stream_options is added to a chat stream, to ask for its usage. Default: what the host is known to take.',
    ),
  stops_on_hang_up: z
    .boolean()
    .optional()
    .describe('False if it bills the whole reply even when the caller has gone. Default: true.'),
  count_tokens: z
    .boolean()
    .optional()
    .describe(
      "Its free counting route may bound a request's input. Default: true for OpenAI and Anthropic themselves.",
    ),
});

// Neither reader shows the value in its message, as that may be a secret pasted in the wrong place.
function readBaseUrl(member: Member): string | undefined {
  const { value } = member;
  if (value === undefined) return undefined;
  const url = typeof value === 'string' && /^https?:\/\/\S+$/i.test(value) ? URL.parse(value) : null;
  if (!url)
    return member.fail(
      'invalid_value',
      'must be an http or https address, such as https://api.example.com/v1.',
    );
  if (url.username || url.password) {
    return member.fail(
      'invalid_value',
      'must not hold a user name or password. Use api_key_env for the key.',
    );
  }
  return url.href.replace(/\/$/, '');
}

function readKeyVariable(member: Member): string | undefined {
  const name = providerSchema.shape.api_key_env.safeParse(member.value);
  if (name.success) return name.data;
  return member.fail(
    'invalid_value',
    'must be the name of an environment variable, such as OPENAI_API_KEY, and never the key itself.',
  );
}

export function readProviders(section: Member): Map<string, ProviderSettings> {
  const providers = new Map<string, ProviderSettings>();
  for (const [name, member] of section.entries()) {
    member.checkName();
    const provider = member.open(providerSchema);
    if (!provider) continue;
    const api = provider.read('api');
    const base_url = readBaseUrl(provider.member('base_url'));
    const api_key_env = readKeyVariable(provider.member('api_key_env'));
    const timeout_seconds = provider.read('timeout_seconds') ?? DEFAULT_TIMEOUT_SECONDS;
    const usual = hostDefaults(base_url ?? VENDOR_URLS.openai);
    const output_limit_key = provider.read('output_limit_key') ?? usual.output_limit_key;
    const stream_usage = provider.read('stream_usage') ?? usual.stream_usage;
    const stops_on_hang_up = provider.read('stops_on_hang_up') ?? true;
    // Other hosts have no such route, or answer it with a guess.
    const count_tokens =
      provider.read('count_tokens') ?? (!base_url || Object.values(VENDOR_URLS).includes(base_url));
    if (api)
      providers.set(name, {
        api,
        base_url: base_url ?? VENDOR_URLS[api],
        timeout_seconds,
        output_limit_key,
        stream_usage,
        stops_on_hang_up,
        count_tokens,
        ...(api_key_env && { api_key_env }),
      });
  }
  return providers;
}
