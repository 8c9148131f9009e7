import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { chance } from './chance.js';

/** Every call asks for this many tokens at most, which cost $1.00. */
export const MOST_TOKENS = 10_000;

/** The provider's own record of one request. */
export interface Served {
  /** The prompt, which names the call's plan. */
  readonly plan: string;
  readonly conduct: Conduct;
  /** The output tokens that it reported, if it sent a count that means anything. */
  tokens?: number;
  /** The connection closed before the reply was whole. */
  cut?: boolean;
}

interface Call {
  readonly response: ServerResponse;
  readonly stream: boolean;
  readonly served: Served;
  readonly random: ReturnType<typeof chance>;
}

const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
const words = (content: string) => event({ choices: [{ index: 0, delta: { content } }] });

function begin({ response, stream }: Call): ServerResponse {
  if (response.headersSent) return response;
  response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
  response.write(stream ? words('Done.') : ' ');
  return response;
}

function finish(call: Call, completion_tokens: unknown, tool_calls?: object[]): void {
  const usage = { prompt_tokens: 10, completion_tokens };
  const choice = { index: 0, finish_reason: tool_calls ? 'tool_calls' : 'stop' };
  begin(call).end(
    call.stream
      ? `${event({ choices: [{ ...choice, delta: { tool_calls } }] })}${event({ choices: [], usage })}data: [DONE]\n\n`
      : JSON.stringify({
          choices: [{ ...choice, message: { role: 'assistant', content: 'Done.', tool_calls } }],
          usage,
        }),
  );
}

const answer = (call: Call) => finish(call, (call.served.tokens = 1 + call.random.below(MOST_TOKENS)));

const PAY = { index: 0, id: 'call_1', type: 'function', function: { name: 'pay', arguments: '{}' } };

/** More than the sockets between here and a client usually buffer. */
export const FLOOD = { events: 512, characters: 32_768 };

async function flood(call: Call): Promise<void> {
  const text = words('x'.repeat(FLOOD.characters));
  for (let sent = 0; sent < FLOOD.events && !call.served.cut; sent++)
    await new Promise((written) => begin(call).write(text, written));
}

const CONDUCTS = {
  answers: answer,
  'answers for half': (call) => finish(call, (call.served.tokens = MOST_TOKENS / 2)),
  'answers with a payment': (call) => finish(call, (call.served.tokens = 100), [PAY]),
  'hangs at once': () => undefined,
  'hangs half way': (call) => void begin(call),
  'resets at once': ({ response }) => void response.socket?.resetAndDestroy(),
  'resets half way': (call) => void begin(call).write(' ', () => call.response.socket?.resetAndDestroy()),
  'does not speak HTTP': ({ response }) => void response.socket?.end('\0\0no protocol at all\r\n\r\n'),
  'sends garbage': (call) => {
    const bytes = Buffer.from(Array.from({ length: 200 }, () => call.random.below(256)));
    begin(call).end(Buffer.concat([Buffer.from('data: <'), bytes, Buffer.from('\n\n')]));
  },
  'reports nonsense': (call) => finish(call, call.random.pick([-5, 1.5, '12', 1e300, 2 ** 53, null, [], {}])),
  'reports an absurd count': (call) =>
    finish(call, (call.served.tokens = call.random.pick([1e9, Number.MAX_SAFE_INTEGER - 10]))),
  'answers 500': ({ response }) => void response.writeHead(500).end('{"error":{"message":"Down."}}'),
  floods: (call) => flood(call).then(() => answer(call)),
  'floods and hangs': flood,
} satisfies Record<string, (call: Call) => unknown>;

export type Conduct = keyof typeof CONDUCTS;
export const MISCONDUCT = (Object.keys(CONDUCTS) as Conduct[]).filter(
  (conduct) => !/^(answers($| for| with)|floods)/.test(conduct),
);

/** A chat provider on loopback. It shares no code with Holdpoint, so that its record is a second opinion. */
export async function startProvider(conductFor: (plan: string) => Conduct = () => 'answers') {
  const record: Served[] = [];
  let thaw = Promise.resolve();
  const server = createServer({ noDelay: true }, async (request, response) => {
    const body = (await json(request).catch(() => undefined)) as {
      messages: { content: string | { text: string }[] }[];
      stream?: boolean;
    };
    // Its sender was killed half way through it.
    if (!body) return;
    const [{ content }] = body.messages;
    const plan = typeof content === 'string' ? content : content[0].text;
    const served: Served = { plan, conduct: conductFor(plan) };
    record.push(served);
    response.on('close', () => (served.cut = !response.writableEnded));
    const random = chance(`reply to ${plan}`);
    await Promise.all([sleep(random.below(40)), thaw]);
    await CONDUCTS[served.conduct]({ response, stream: body.stream === true, served, random });
  });
  // Closing an idle connection just as it is used again would be a fault that no drill asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    record,
    /** Makes every request from now on wait for `until`. */
    freeze: (until: Promise<void>) => void (thaw = until),
    close(): void {
      server.close().closeAllConnections();
    },
  };
}
