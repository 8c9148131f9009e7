// It relays messages, and is neither a client nor a server. So it needs no revision of its own, and whatever it
// does not know passes.
import type { JSONRPCMessage, JSONRPCRequest, RequestId, Transport } from '@modelcontextprotocol/client';
import { describeError } from '../../core/errors.js';
import { fingerprintOf } from '../../core/hash.js';
import { hasRoundedNumber, isMapping } from '../../core/json.js';
import { newId } from '../../engine/ids.js';
import { type ToolChecker, uncheckedMessage } from '../checker.js';
import { cancelledBy, errorResponse, isEnveloped, isRequest, listedTools } from './messages.js';

export interface ProxyOptions {
  readonly checker: ToolChecker;
  /** Default: a new run. */
  readonly plan?: string;
  readonly waitSeconds: number;
  readonly warn: (message: string) => void;
}

/** A task's caller expects a task, and could not read a tool's result. */
function refusalOf(request: JSONRPCRequest, text: string): JSONRPCMessage {
  if (request.params?.task !== undefined) return errorResponse(request.id, text);
  const result = { content: [{ type: 'text', text }], isError: true };
  return {
    jsonrpc: '2.0',
    id: request.id,
    result: { ...result, ...(isEnveloped(request) && { resultType: 'complete' }) },
  };
}

/** Why the server might not get the very call that the rules see. */
function ambiguityIn(params: Readonly<Record<string, unknown>>): string | undefined {
  const twin = Object.keys(params).find(
    (key) => /^(name|arguments)$/iu.test(key) && !/^(name|arguments)$/.test(key),
  );
  if (twin !== undefined) return `The call has the member "${twin}", which must be in lower case.`;
  return hasRoundedNumber(params.arguments)
    ? 'The tool did not run, because a number in its arguments is too long to pass on exactly. Send it as text.'
    : undefined;
}

const roundOf = ({ params }: JSONRPCRequest, state: unknown): string =>
  fingerprintOf([params?.name, params?.arguments, state]);

export class McpProxy {
  readonly #client: Transport;
  readonly #server: Transport;
  readonly #options: ProxyOptions;
  readonly #run = { id: newId('mcp') };
  readonly #ended = new AbortController();
  /** Calls that are being decided, which the server has not seen. */
  readonly #deciding = new Map<RequestId, AbortController>();
  /** Calls and lists that the server has yet to answer. */
  readonly #sent = new Map<RequestId, JSONRPCRequest>();
  /** Allowed calls that the server answered with `input_required`. Each comes once more, as the same call. */
  readonly #nextRounds: string[] = [];

  constructor(client: Transport, server: Transport, options: ProxyOptions) {
    this.#client = client;
    this.#server = server;
    this.#options = options;
  }

  /** Relays until one side closes or `stopped` resolves, then closes both. Says whether the server left first. */
  async relay(stopped: Promise<void>): Promise<{ serverLeft: boolean }> {
    const [client, server] = [this.#client, this.#server];
    const warn = (error: unknown): void => {
      if (!this.#ended.signal.aborted) this.#options.warn(describeError(error));
    };
    client.onerror = server.onerror = warn;
    client.onmessage = (message) => void this.#fromClient(message).catch(warn);
    server.onmessage = (message) => void this.#fromServer(message).catch(warn);
    const ending = new Promise<boolean>((resolve) => {
      client.onclose = () => resolve(false);
      server.onclose = () => resolve(true);
      void stopped.then(() => resolve(false));
    });
    try {
      await server.start();
      await client.start();
      return { serverLeft: await ending };
    } finally {
      this.#ended.abort();
      for (const call of this.#deciding.values()) call.abort();
      await Promise.all([client.close(), server.close()]);
    }
  }

  async #fromClient(message: JSONRPCMessage): Promise<void> {
    if ('method' in message && message.method === 'tools/call') {
      if (isRequest(message)) return this.#call(message);
      throw new Error('A tools/call with no id was dropped.');
    }
    if (isRequest(message) && message.method === 'tools/list') this.#sent.set(message.id, message);
    const cancelled = cancelledBy(message);
    if (cancelled !== undefined) {
      const deciding = this.#deciding.get(cancelled);
      if (deciding) return deciding.abort();
      this.#sent.delete(cancelled);
    }
    return this.#server.send(message);
  }

  async #call(request: JSONRPCRequest): Promise<void> {
    const call = new AbortController();
    this.#deciding.set(request.id, call);
    const objection = this.#isNextRound(request) ? undefined : await this.#objection(request, call.signal);
    this.#deciding.delete(request.id);
    if (call.signal.aborted) return;
    if (objection !== undefined) return this.#client.send(refusalOf(request, objection));
    this.#sent.set(request.id, request);
    return this.#server.send(request);
  }

  #isNextRound(request: JSONRPCRequest): boolean {
    const { requestState, inputResponses } = request.params ?? {};
    if ((requestState ?? inputResponses) === undefined || ambiguityIn(request.params ?? {})) return false;
    const index = this.#nextRounds.indexOf(roundOf(request, requestState));
    if (index >= 0) this.#nextRounds.splice(index, 1);
    return index >= 0;
  }

  async #objection({ params = {} }: JSONRPCRequest, signal: AbortSignal): Promise<string | undefined> {
    const { checker, plan, waitSeconds } = this.#options;
    const { name } = params;
    if (typeof name !== 'string') return 'The call names no tool.';
    const ambiguity = ambiguityIn(params);
    if (ambiguity) return ambiguity;
    try {
      const place = plan === undefined ? { run: this.#run } : { plan };
      const calls = [{ name, arguments: params.arguments }];
      const outcome = await checker.check({ ...place, calls, wait_seconds: waitSeconds }, signal);
      if (outcome.ok) return undefined;
      const { code, message } = outcome.error;
      return code === 'confirmation_required'
        ? `${message}\nThe tool did not run. Call it again with the same arguments.`
        : message;
    } catch (error) {
      return uncheckedMessage(describeError(error));
    }
  }

  async #fromServer(message: JSONRPCMessage): Promise<void> {
    if ('method' in message || message.id === undefined) return this.#client.send(message);
    const request = this.#sent.get(message.id);
    this.#sent.delete(message.id);
    if (!request || !('result' in message)) return this.#client.send(message);
    const { result } = message;
    if (request.method === 'tools/call' && result.resultType === 'input_required')
      this.#nextRounds.push(roundOf(request, result.requestState));
    if (request.method !== 'tools/list' || !Array.isArray(result.tools)) return this.#client.send(message);
    const denied = await this.#deniedAmong(listedTools(message).map(({ name }) => name));
    const tools = (result.tools as unknown[]).filter((tool) => !(isMapping(tool) && denied.has(tool.name)));
    return this.#client.send({ ...message, result: { ...result, tools } });
  }

  /** A client keeps its list for long, so an outage hides nothing. Each call is checked in any case. */
  async #deniedAmong(names: string[]): Promise<ReadonlySet<unknown>> {
    const { checker, plan, warn } = this.#options;
    try {
      const denied = await checker.denied({ names, plan }, this.#ended.signal);
      if (denied.ok) return new Set(denied.value);
      warn(denied.error.message);
    } catch (error) {
      warn(describeError(error));
    }
    return new Set();
  }
}
