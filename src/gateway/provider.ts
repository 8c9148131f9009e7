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
