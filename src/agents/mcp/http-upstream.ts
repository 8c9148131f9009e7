// A client on standard input leaves out what only HTTP needs, and the SDK's transport leaves it to its client.
import { setTimeout } from 'node:timers/promises';
import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { describeError } from '../../core/errors.js';
import { isMapping } from '../../core/json.js';
import { cancelledBy, errorResponse, isEnveloped, isRequest, listedTools } from './messages.js';

const GOODBYE_MILLISECONDS = 1000;

function headerValue(text: string): string {
  const isPlain = /^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith('=?base64?');
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** The arguments that a tool's schema marks with `x-mcp-header` must also be sent as headers. */
function mirroredHeaders(schema: unknown, value: unknown): [string, string][] {
  if (!isMapping(schema)) return [];
  const { properties, 'x-mcp-header': name } = schema;
  if (typeof name === 'string' && ['string', 'number', 'boolean'].includes(typeof value))
    return [[`Mcp-Param-${name}`, headerValue(String(value))]];
  return isMapping(properties) && isMapping(value)
    ? Object.entries(properties).flatMap(([key, property]) => mirroredHeaders(property, value[key]))
    : [];
}

/** An MCP server at a URL. Every request gets an answer, if only an error. */
export class HttpUpstream implements Transport {
  onmessage?: Transport['onmessage'];
  onerror?: Transport['onerror'];
  onclose?: Transport['onclose'];
  readonly #origin: string;
  readonly #http: StreamableHTTPClientTransport;
  readonly #open = new Map<RequestId, { request: JSONRPCRequest; stream: AbortController }>();
  readonly #schemas = new Map<unknown, unknown>();
  /** Each message is a request of its own, so one could overtake `notifications/initialized`. */
  #notified: Promise<unknown> = Promise.resolve();

  constructor(url: URL, headers: Readonly<Record<string, string>>) {
    this.#origin = url.origin;
    this.#http = new StreamableHTTPClientTransport(url, { requestInit: { headers } });
    this.#http.onmessage = (message) => this.#receive(message);
    this.#http.onerror = (error) => this.onerror?.(error);
  }

  start(): Promise<void> {
    return this.#http.start();
  }

  async close(): Promise<void> {
    const goodbye = this.#http.terminateSession().catch(() => undefined);
    await Promise.race([goodbye, setTimeout(GOODBYE_MILLISECONDS, undefined, { ref: false })]);
    await this.#http.close();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (isRequest(message)) return this.#request(message);
    const cancelled = cancelledBy(message);
    const open = cancelled === undefined ? undefined : this.#open.get(cancelled);
    if (open) {
      this.#open.delete(open.request.id);
      // With no session, closing its stream is what cancels a request.
      if (isEnveloped(open.request)) return open.stream.abort();
    }
    // The transport reports its own failures.
    await (this.#notified = this.#notified.then(() => this.#http.send(message)).catch(() => undefined));
  }

  async #request(request: JSONRPCRequest): Promise<void> {
    const { id, method, params } = request;
    const stream = new AbortController();
    this.#open.set(id, { request, stream });
    const fail = (cause: string): void => {
      if (this.#open.has(id))
        this.#receive(errorResponse(id, `The MCP server at ${this.#origin} failed: ${cause}`));
    };
    const schema = method === 'tools/call' && isEnveloped(request) && this.#schemas.get(params?.name);
    await this.#notified;
    await this.#http
      .send(request, {
        headers: Object.fromEntries(mirroredHeaders(schema, params?.arguments)),
        requestSignal: stream.signal,
        onRequestStreamEnd: () => fail('its stream ended with no answer'),
      })
      .catch((error: unknown) => fail(describeError(error)));
  }

  #receive(message: JSONRPCMessage): void {
    if (!('method' in message) && message.id !== undefined) {
      const method = this.#open.get(message.id)?.request.method;
      this.#open.delete(message.id);
      if (method === 'tools/list')
        for (const { name, inputSchema } of listedTools(message)) this.#schemas.set(name, inputSchema);
      if (method === 'initialize' && 'result' in message)
        this.#http.setProtocolVersion(String(message.result.protocolVersion));
    }
    this.onmessage?.(message);
  }
}
