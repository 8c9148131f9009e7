import type { Outcome } from '../core/refusal.js';

export interface GatewayReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | AsyncIterable<string>;
}

export type GatewayOutcome = Outcome<GatewayReply> & {
  /** The provider failed before its first byte, so another may be tried. */
  readonly mayFallBack?: boolean;
  /** The reply arrived and was charged but could not be read, so the client should not retry. */
  readonly unreadable?: boolean;
};
