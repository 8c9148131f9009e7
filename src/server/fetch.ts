import { unescape } from 'node:querystring';
import type { Context } from '../engine/context.js';
import { StoreUnavailableError } from '../engine/store.js';
import type { Gateway, GatewayRequest } from '../gateway/gateway.js';
import { GATEWAY_ROUTES } from '../gateway/routes.js';
import {
  apiOf,
  callReply,
  type HttpReply,
  listModels,
  noSuchRoute,
  refusalReply,
  showModel,
  STALL_MILLISECONDS,
} from './replies.js';

/** Whose limits the calls run under. The `x-holdpoint-*` headers of a request win over these. */
export type FetchOptions = Pick<GatewayRequest, 'plan' | 'parent' | 'budget' | 'session_id' | 'labels'>;

function streamOf(
  parts: AsyncIterable<string>,
  hangUp: AbortController,
  ended: () => void,
): ReadableStream<Uint8Array> {
  const iterator = parts[Symbol.asyncIterator]();
  const stalled = setTimeout(
    () => hangUp.abort(new Error('The stream was not read.')),
    STALL_MILLISECONDS,
  ).unref();
  return new ReadableStream({
    start(controller) {
      hangUp.signal.addEventListener('abort', () => controller.error(hangUp.signal.reason), { once: true });
    },
    async pull(controller) {
      const next = await iterator.next();
      if (hangUp.signal.aborted) return;
      if (next.done) {
        clearTimeout(stalled);
        ended();
        return controller.close();
      }
      stalled.refresh();
      controller.enqueue(Buffer.from(next.value));
    },
    cancel: () => hangUp.abort(),
  });
}

async function answer(
  context: Context,
  gateway: Gateway,
  options: FetchOptions,
  request: Request,
  signal: AbortSignal,
): Promise<HttpReply> {
  const { pathname } = new URL(request.url);
  const headers = Object.fromEntries(request.headers);
  const api = apiOf(pathname, headers);
  if (request.method === 'GET' && pathname.endsWith('/v1/models')) return listModels(context.policy);
  const model = request.method === 'GET' ? /\/v1\/models\/(.+)/.exec(pathname)?.[1] : undefined;
  if (model !== undefined) return showModel(context.policy, api, unescape(model));
  const route = GATEWAY_ROUTES.find(
    ({ format }) => request.method === 'POST' && pathname.endsWith(`/v1${format.path}`),
  );
  if (!route) return refusalReply(api, noSuchRoute(request.method, pathname));
  const { format, serve } = route;
  const body = request.body ?? [];
  try {
    return callReply(
      format.api,
      await serve(context, gateway, { ...options, format, headers, body, signal }),
    );
  } catch (error) {
    if (!(error instanceof StoreUnavailableError)) throw error;
    return refusalReply(api, { code: error.code, message: error.message });
  }
}

/** The gateway with no server. Only the path of the URL is read; the policy says where a call goes. */
export async function guardedFetch(
  context: Context,
  gateway: Gateway,
  options: FetchOptions,
  ...given: Parameters<typeof fetch>
): Promise<Response> {
  const [input, init] = given;
  const request = new Request(input, { ...init, signal: null });
  // The OpenAI client fetches "data:," to learn whether this fetch takes form data.
  if (request.url.startsWith('data:')) return fetch(request);

  const signal = init?.signal ?? (input instanceof Request ? input : request).signal;
  signal.throwIfAborted();
  const hangUp = new AbortController();
  // A caller may share one signal among many calls, so each stops listening when it is over.
  const over = new AbortController();
  hangUp.signal.addEventListener('abort', () => over.abort());
  signal.addEventListener('abort', () => hangUp.abort(signal.reason), { signal: over.signal });
  const { status, headers, body } = await answer(context, gateway, options, request, hangUp.signal);
  if (typeof body === 'string') over.abort();
  signal.throwIfAborted();
  return new Response(typeof body === 'string' ? body || null : streamOf(body, hangUp, () => over.abort()), {
    status,
    headers,
  });
}
