import type { Ticket } from '../../core/calls/admit.js';
import type { CallRequest } from '../../core/calls/request.js';
import type { Usage } from '../../core/costs/cost.js';
import type { Limits } from '../../core/limits.js';
import type { Api } from '../../core/models/model.js';
import type { ProviderSettings } from '../../core/policy.js';
import type { Outcome, Refusal } from '../../core/refusal.js';
import type { RequestedTool } from '../../core/tools/tool-calls.js';

/** What the engine needs of a reply. */
export interface ReplyFacts {
  /** Absent unless the provider's report is complete and valid. */
  readonly usage?: Usage;
  readonly tools: readonly RequestedTool[];
  /** The reply is billed but unusable, so sending the request again counts as a retry, not a new step. */
  readonly failed?: boolean;
  /** The provider's own error came in place of a reply. It costs only the usage that it reports. */
  readonly errored?: boolean;
}

export interface ReplyEvent {
  /** `tool` is part of a tool call; `last` ends a whole reply; `failure` is the provider's own error. */
  readonly kind: 'content' | 'keepalive' | 'tool' | 'last' | 'failure';
  /** The event's text, ready to send to the client. */
  readonly text: string;
}

/** Parses one streamed reply. It throws on what it cannot read, since that might hide a tool call. */
export interface StreamReader {
  /** The events that these bytes complete. */
  read(bytes: Uint8Array): ReplyEvent[];
  /** The events that the end of the stream completes. */
  end(): ReplyEvent[];
  /** Whether any of the reply has come, beyond an announcement. */
  hasBegun(): boolean;
  facts(): ReplyFacts;
  errorEvent(refusal: Refusal): string;
}

export interface OutgoingBody {
  readonly body: string | Uint8Array;
  readonly contentType: string;
}

export type CallBounds = Pick<CallRequest, 'kind'> &
  Partial<
    Pick<
      CallRequest,
      | 'needs'
      | 'input_tokens'
      | 'max_output_tokens'
      | 'choices'
      | 'images'
      | 'audio_seconds'
      | 'open_ended'
      | 'options'
      | 'further_models'
      | 'may_make_images'
    >
  >;

/** One request in a provider's format. */
export interface WireCall {
  readonly model: unknown;
  readonly bounds: CallBounds;
  /** What the request's own field says of the end user. */
  readonly endUser?: string;
  /** The body as it came, but for the model's name, the output limit and the request for usage. */
  outgoing(ticket: Ticket, provider: ProviderSettings): OutgoingBody | Promise<OutgoingBody>;
  /** Throws when the reply is not in this format. */
  readReply(text: string): ReplyFacts;
  readStream(): StreamReader;
}

export interface WireFormat {
  readonly api: Api;
  /** Below the provider's `base_url`, and below the gateway's `/v1`. */
  readonly path: string;
  read(
    body: Uint8Array,
    contentType: string | undefined,
    limits: Limits,
  ): Outcome<WireCall> | Promise<Outcome<WireCall>>;
}
