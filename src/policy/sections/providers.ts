import * as z from 'zod';
import type { ProviderSettings } from '../../core/policy.js';
import { apiNamed, APIS } from '../../gateway/apis/index.js';
import { framesRequest, headerNameSchema, holdsCredential } from '../header-names.js';
import { FACTS } from '../key-facts.js';
import { type Member, reportsPlaceholder } from '../section.js';

const DEFAULT_TIMEOUT_SECONDS = 600;

const ownHeaderSchema = headerNameSchema.refine((name) => !framesRequest(name), {
  error: 'must not be a header that the gateway sets itself',
});
const headerValueSchema = z.union([z.string(), z.number(), z.boolean()]);

export const providerSchema = z.strictObject({
  api: z
    .enum(APIS.map(({ name }) => name))
    .describe('The wire format that the provider speaks.')
    .register(FACTS, { noun: 'The API of the provider {1}' }),
  base_url: z
    .string()
    .optional()
    .describe("An http or https address that includes /v1. Default: that of the api's own vendor.")
    .register(FACTS, { noun: 'The address of the provider {1}' }),
  api_key_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/)
    .optional()
    .describe('The name of the environment variable that holds the key. Without it, no key is sent.')
    .register(FACTS, { noun: 'The variable with the key of the provider {1}' }),
  api_key_header: ownHeaderSchema
    .optional()
    .describe("The header that carries the bare key, such as api-key. Default: the api's own.")
    .register(FACTS, { noun: 'The header with the key of the provider {1}' }),
  headers: z
    .record(z.string(), headerValueSchema)
    .nullish()
    .describe('Sent with every request. No secret belongs here.')
    .register(FACTS, { noun: 'The list of headers for the provider {1}' }),
  timeout_seconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe('The longest wait for the first byte of a reply, and for each later one. Default: 600.')
    .register(FACTS, { noun: 'The timeout of the provider {1}, in seconds,' }),
  output_limit_key: z
    .enum(['max_completion_tokens', 'max_tokens'])
    .optional()
    .describe(
      'The key for an output limit that is added to a chat request. Default: what the host is known to take.',
    )
    .register(FACTS, { noun: 'The key for an output limit at the provider {1}' }),
  stream_usage: z
    .boolean()
    .optional()
    .describe(
      'Whether stream_options is added to a chat stream, to ask for its usage. Default: what the host is known to take.',
    )
    .register(FACTS, { noun: "Whether the provider {1} is asked for a stream's usage" }),
  stops_on_hang_up: z
    .boolean()
    .optional()
    .describe('Whether it stops billing for a call when the caller has gone. Default: true.')
    .register(FACTS, {
      noun: 'Whether the provider {1} stops when a caller hangs up',
      loosestFirst: [true, false],
    }),
  count_tokens: z
    .boolean()
    .optional()
    .describe(
      'Whether a prompt may go to its free counting route before it is admitted. Default: true for OpenAI and Anthropic themselves.',
    )
    .register(FACTS, {
      noun: 'Whether the provider {1} is asked to count tokens',
      loosestFirst: [true, false],
    }),
});

// Neither reader shows the value in its message, as that may be a secret pasted in the wrong place.
function readBaseUrl(member: Member): string | undefined {
  const { value } = member;
  if (value === undefined || reportsPlaceholder(member)) return undefined;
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

function readHeaders(section: Member, keyHeader: string | undefined): Record<string, string> | undefined {
  const headers = section.entries().flatMap(([written, member]): [string, string][] => {
    const name = written.toLowerCase();
    const value = String(member.read(headerValueSchema) ?? '');
    if (holdsCredential(name) || name === keyHeader)
      member.fail('invalid_name', 'would put a key in the policy. Use api_key_env, with api_key_header.');
    else if (!ownHeaderSchema.safeParse(name).success)
      member.fail('invalid_name', 'must be the name of a header, and not one that the gateway sets itself.');
    else if (/[^ -~]/.test(value)) member.fail('invalid_value', 'must be one line of ASCII.');
    else reportsPlaceholder(member);
    return [[name, value]];
  });
  return headers.length > 0 ? Object.fromEntries(headers) : undefined;
}

export function readProviders(section: Member): Map<string, ProviderSettings> {
  const providers = new Map<string, ProviderSettings>();
  for (const [name, member] of section.entries()) {
    member.checkName();
    const provider = member.open(providerSchema);
    if (!provider) continue;
    const api = provider.read('api');
    const vendor = apiNamed(api);
    const base_url = readBaseUrl(provider.member('base_url')) ?? vendor.baseUrl;
    const api_key_env = readKeyVariable(provider.member('api_key_env'));
    const api_key_header = provider.read('api_key_header')?.toLowerCase();
    const headers = readHeaders(provider.member('headers'), api_key_header);
    const timeout_seconds = provider.read('timeout_seconds') ?? DEFAULT_TIMEOUT_SECONDS;
    const usual = vendor.hostAt?.(base_url);
    const output_limit_key =
      provider.read('output_limit_key') ?? usual?.output_limit_key ?? 'max_completion_tokens';
    const stream_usage = provider.read('stream_usage') ?? usual?.stream_usage ?? true;
    const stops_on_hang_up = provider.read('stops_on_hang_up') ?? true;
    // Other hosts have no such route, or answer it with a guess.
    const count_tokens = provider.read('count_tokens') ?? base_url === vendor.baseUrl;
    if (api)
      providers.set(name, {
        api,
        base_url,
        timeout_seconds,
        output_limit_key,
        stream_usage,
        stops_on_hang_up,
        count_tokens,
        ...(api_key_env && { api_key_env }),
        ...(api_key_header && { api_key_header }),
        ...(headers && { headers }),
      });
  }
  return providers;
}
