import { isMapping } from '../core/json.js';
import type { ProviderSettings } from '../core/policy.js';
import type { OutgoingBody } from './formats/format.js';

export type HeaderMap = Readonly<Record<string, string | undefined>>;

export interface ProviderRequest extends OutgoingBody {
  readonly settings: ProviderSettings;
  readonly path: string;
  /** The caller's. Only those that choose a version of the API are sent on. */
  readonly headers: HeaderMap;
  readonly signal: AbortSignal;
}

export interface ProviderReply {
  readonly status: number;
  /** Only those that are safe and useful to pass to the caller. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: AsyncIterable<Uint8Array>;
  /** Removes the provider's key from text that is going to a caller. */
  readonly scrub: (text: string) => string;
}

/** The request was never sent, so it cannot have cost anything. */
export class NotSentError extends Error {
  override readonly name = 'NotSentError';
}

export interface Provider {
  /** For a success it waits for the body's first byte, since until then the call can still go to a fallback. */
  send(request: ProviderRequest): Promise<ProviderReply>;
}

// The last three mean that the TLS handshake failed.
const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|UNABLE_TO_VERIFY|WRONG_VERSION_NUMBER/;

function causesOf(error: unknown, depth = 5): Readonly<Record<string, unknown>>[] {
  return isMapping(error) && depth > 0 ? [error, ...causesOf(error.cause, depth - 1)] : [];
}

export function neverConnected(error: unknown): boolean {
  return causesOf(error).some(({ code }) => typeof code === 'string' && NEVER_CONNECTED.test(code));
}

/** Whether an error shows that the provider did no work: it answered with an error status, or was never reached. */
export function costNothing(error: unknown): boolean {
  return (
    neverConnected(error) ||
    causesOf(error).some(({ status, statusCode }) => Number(status ?? statusCode) >= 400)
  );
}
