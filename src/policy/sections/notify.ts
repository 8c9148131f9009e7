import * as z from 'zod';
import { NOTIFY_EVENTS, type Receiver } from '../../modules/notify/domain/receiver.js';
import { FACTS, UNTRIED } from '../key-facts.js';
import { type Member, reportsPlaceholder } from '../section.js';

const variableSchema = z.string().regex(/^[A-Za-z_]\w*$/);

export const receiverSchema = z.strictObject({
  url_env: variableSchema
    .describe("The name of the environment variable that holds the receiver's address.")
    .register(FACTS, {
      noun: 'The variable with the address of the receiver {1}',
      untried: UNTRIED.messages,
    }),
  secret_env: variableSchema
    .optional()
    .describe('The name of the variable that holds the signing secret. Without it, nothing is signed.')
    .register(FACTS, {
      noun: 'The variable with the signing secret of the receiver {1}',
      untried: UNTRIED.messages,
    }),
  events: z
    .array(z.enum(NOTIFY_EVENTS))
    .min(1, { error: 'must name an event, or be left out for all of them' })
    .optional()
    .describe('What it is told of. Default: everything.')
    .register(FACTS, {
      items: {
        added: ['other', 'The receiver {1} is now told of {item}.'],
        removed: ['other', 'The receiver {1} is no longer told of {item}.'],
      },
    }),
  format: z
    .enum(['json', 'slack'])
    .optional()
    .describe("The body's form. Default: json.")
    .register(FACTS, { noun: 'The format for the receiver {1}', untried: UNTRIED.messages }),
  console_url: z
    .string()
    .optional()
    .describe('Where people reach the server, for links. Default: the address that it listens on.')
    .register(FACTS, { noun: "The console's address for the receiver {1}", untried: UNTRIED.messages }),
});

// Neither reader shows the value in its message, as that may be a secret pasted in the wrong place.
function readVariable(member: Member, holds: string, example: string): string | undefined {
  const name = variableSchema.safeParse(member.value);
  if (name.success && !name.data.startsWith('whsec_')) return name.data;
  return member.fail(
    member.absent ? 'missing_key' : 'invalid_value',
    `must be the name of an environment variable, such as ${example}, and never the ${holds} itself.`,
  );
}

function readConsoleUrl(member: Member): string | undefined {
  if (member.absent || reportsPlaceholder(member)) return undefined;
  const url = typeof member.value === 'string' ? URL.parse(member.value) : null;
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/(\/console)?\/*$/, '');
  return member.fail(
    'invalid_value',
    'must be an http or https address with no password or query, such as https://holdpoint.example.com.',
  );
}

export function readNotify(section: Member): Receiver[] {
  const receivers: Receiver[] = [];
  for (const member of section.items()) {
    const receiver = member.open(receiverSchema);
    if (!receiver) continue;
    const [address, secret] = [receiver.member('url_env'), receiver.member('secret_env')];
    const url_env = readVariable(address, 'address', 'OPS_URL');
    const rest = {
      secret_env: secret.absent ? undefined : readVariable(secret, 'secret', 'OPS_SECRET'),
      events: receiver.read('events') ?? NOTIFY_EVENTS,
      format: receiver.read('format') ?? 'json',
      console_url: readConsoleUrl(receiver.member('console_url')),
    };
    if (receivers.some((other) => other.url_env === url_env))
      address.fail('duplicate_name', `is ${url_env} again. List all of its events in one entry.`);
    else if (url_env !== undefined) receivers.push({ url_env, ...rest });
  }
  return receivers;
}
