import { howToRaise, type Limits } from '../core/limits.js';
import type { Api } from '../core/models/model.js';
import type { GatewayReply } from '../gateway/exchange.js';
import type { Headers, WireError, Wires } from '../gateway/wire.js';
import { STORE_IS_AWAY, StoreUnavailableError } from '../engine/store.js';
import { STATUSES } from './statuses.js';

export interface Reply extends GatewayReply {
  /** Our refusal's code, for logs and metrics. */
  readonly code?: WireError['code'];
}

/** A client that takes nothing of a stream for this long has gone, though its connection may not say so. */
export const STALL_MILLISECONDS = 300_000;

export function jsonReply(body: unknown, status = 200): Reply {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

export function apiOf(path: string, headers: Headers): Api {
  return path.includes('/v1/messages') || (path.includes('/v1/models') && headers['anthropic-version'])
    ? 'anthropic'
    : 'openai';
}

export function refusalReply(wires: Wires, api: Api, refusal: WireError): Reply {
  const { code } = refusal;
  const reply = jsonReply(wires.errorBody(api, refusal), STATUSES[code]);
  const headers = {
    ...reply.headers,
    ...(code === 'budget_held' && { 'retry-after': '1' }),
    ...(code === 'invalid_key' && { 'www-authenticate': 'Bearer' }),
    // The providers' own clients would repeat a conflict, which stays one, and a reply that was paid for.
    ...((code === 'conflict' || refusal.details?.answered === true) && { 'x-should-retry': 'false' }),
  };
  return { ...reply, headers, code };
}

export function tooLarge({ body_bytes }: Limits): WireError {
  return { code: 'too_large', message: `The body exceeds ${body_bytes} bytes. ${howToRaise('body_bytes')}` };
}

export function noSuchRoute(wires: Wires, method: string, path: string): WireError {
  const routes = wires.formats.map((format) => `/v1${format.path}`).join(', ');
  return {
    code: 'not_found',
    message: `There is no route ${method} ${path.slice(0, 200)}. The gateway passes only what it can meter: POST ${routes}.`,
  };
}

/** What a remote caller is told of an exception. Its details, such as the store's address, are for the log. */
export function describeFailure(error: unknown): WireError {
  return error instanceof StoreUnavailableError
    ? {
        code: 'store_unavailable',
        message: STORE_IS_AWAY,
      }
    : { code: 'internal_error', message: "Holdpoint failed unexpectedly. The server's log has the cause." };
}
