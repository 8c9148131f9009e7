import type { Ticket } from '../../core/calls/admit.js';
import type { CallRequest } from '../../core/calls/request.js';
import type { UsageReport } from '../../modules/pricing/cost.js';
import type { Limits } from '../../core/limits.js';
import type { Api } from '../../core/models/model.js';
import type { ProviderSettings } from '../../core/policy.js';
import type { Outcome, Refusal } from '../../core/refusal.js';
import type { RequestedTool } from '../../core/tools/tool-calls.js';
import type { KnownClient } from '../clients.js';

/** What the engine needs of a reply. */
export interface ReplyFacts {
  /** Absent unless the provider's report is complete and valid. */
  readonly usage?: UsageReport;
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

/** What a stream has shown of its usage before its end. */
export interface StreamProgress {
  /** Where the provider reports the input as the stream begins. */
  readonly input?: UsageReport;
  readonly output_bytes: number;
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
  readonly progress: StreamProgress;
  /** Ends the stream with a refusal, in the form that this client shows. */
  errorEvent(refusal: Refusal, client?: KnownClient): string;
}

export interface OutgoingBody {
  readonly body: Uint8Array;
  readonly contentType: string;
}

export type CallBounds = Pick<CallRequest, 'kind'> &
  Partial<
    Pick<
      CallRequest,
      | 'needs'
      | 'input_tokens'
      | 'max_output_tokens'
      | 'least_output_tokens'
      | 'choices'
      | 'images'
      | 'audio_seconds'
      | 'open_ended'
      | 'options'
      | 'further_models'
      | 'may_make_images'
    >
  >;

/** The input that a provider reported for one request. */
export interface SeenInput {
  readonly tokens: number;
  /** A hash of each system block. */
  readonly system: readonly string[];
}

/** A request to a provider's counting route. */
export interface CountRequest {
  readonly path: string;
  outgoing(): OutgoingBody;
  /** The bound on the input that the reply gives. */
  readBound(reply: string): number | undefined;
}

/** A chat request's history. Only requests with the same `scope` share counts. */
export interface Conversation {
  /** What to keep, and under which id, when the provider has reported `tokens` for this request. */
  seen(scope: string, tokens: number): [id: string, seen: SeenInput];
  /** A bound on the input, if this request continues one of the `earlier` ones. */
  boundFrom(scope: string, earlier: ReadonlyMap<string, SeenInput>): number | undefined;
  countRequest(modelId: string): CountRequest | undefined;
}

/** One request in a provider's format. */
export interface WireCall {
  readonly model: unknown;
  readonly bounds: CallBounds;
  /** It is a chat request that asks for a stream. */
  readonly streams?: boolean;
  readonly conversation?: Conversation;
  /** How many JSON values the body has. */
  readonly values?: number;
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

/** What a task or a recording sends to a model: text, with or without an image, or else sound to transcribe. */
export interface ModelInput {
  readonly text?: string;
  readonly png?: Uint8Array;
  readonly flac?: Uint8Array;
}

export interface ModelOutput {
  /** Absent when the reply has no text in the expected place. */
  readonly text: string | undefined;
  /** The model reached its output limit. */
  readonly truncated: boolean;
}
