import { type IncomingHttpHeaders, request } from 'node:http';

export interface Sent {
  readonly method?: string;
  readonly path: string;
  readonly headers?: Record<string, string>;
  readonly body?: string | Buffer;
}

/** A request, and as much of its reply as has arrived. */
export interface Exchange {
  readonly sent: Sent;
  status?: number;
  headers: IncomingHttpHeaders;
  text: string;
  /** Why the reply did not end in good order, if it did not. */
  failure?: Error;
  ended: Promise<Exchange>;
  hangUp(): void;
}

/** Uses `node:http`, which sends just the headers that it is given and never retries. */
export function send(url: string, sent: Sent): Exchange {
  const { method = 'POST', path, headers, body } = sent;
  const outgoing = request(url, { method, path, headers, agent: false });
  const exchange = { sent, headers: {}, text: '', hangUp: () => void outgoing.destroy() } as Exchange;
  exchange.ended = new Promise((resolve) => {
    outgoing.on('error', (failure) => {
      if (exchange.status === undefined) resolve(Object.assign(exchange, { failure }));
    });
    outgoing.on('response', (incoming) => {
      Object.assign(exchange, { status: incoming.statusCode, headers: incoming.headers });
      incoming.setEncoding('utf8').on('data', (text) => (exchange.text += text));
      incoming.on('error', (failure) => (exchange.failure = failure)).on('close', () => resolve(exchange));
    });
  });
  outgoing.end(body);
  return exchange;
}

export function jsonHeaders(key: string, more: Record<string, string> = {}): Record<string, string> {
  return { 'content-type': 'application/json', authorization: `Bearer ${key}`, ...more };
}

/** Makes one JSON-RPC call and gives its response object. */
export async function rpc(url: string, key: string, method: string, params: unknown = {}) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  const { status, text, failure } = await send(url, { path: '/rpc', headers: jsonHeaders(key), body }).ended;
  if (status !== 200) throw new Error(`${method} got ${status}: ${text}`, { cause: failure });
  return JSON.parse(text);
}

/** The whole events of a stream whose lines end in a line feed. Data that is JSON is parsed. */
export function eventsIn(stream: string) {
  return stream
    .split('\n\n')
    .slice(0, -1)
    .flatMap((block) => {
      const data = /^data: ?(.*)$/m.exec(block)?.[1];
      if (data === undefined) return [];
      return { name: /^event: ?(.*)$/m.exec(block)?.[1], data: data === '[DONE]' ? data : JSON.parse(data) };
    });
}

/** The words that a chat, responses or messages stream has spelt out so far. */
export function wordsIn(stream: string): string {
  const wordsOf = ({ data }) =>
    data.type === 'response.output_text.delta'
      ? data.delta
      : (data.choices?.[0]?.delta?.content ?? data.delta?.text ?? '');
  return eventsIn(stream).map(wordsOf).join('');
}
