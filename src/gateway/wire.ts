import type { CallRequest } from '../core/calls/request.js';
import type { Usage } from '../core/costs/usage.js';
import type { Limits } from '../core/limits.js';
import type { Api, Model } from '../core/models/model.js';
import type { ProviderSettings } from '../core/policy.js';
import type { Outcome, Refusal, RefusalCode } from '../core/refusal.js';
import type { RequestedTool } from '../core/tools/withheld.js';
import type { Ticket } from '../engine/calls/ticket.js';

export type Headers = Readonly<Record<string, string | undefined>>;

/** What the engine needs of a reply. */
export interface ReplyFacts {
  /** Absent unless the provider reported all of it, in a form that can be believed. */
  readonly usage?: Usage;
  readonly tools: readonly RequestedTool[];
  /** It is paid for but of no use, so asking again is a retry and not a new step. */
  readonly failed?: boolean;
}

export interface StreamEvent {
  /** `tool` is part of a tool call; `last` ends a whole reply; `failure` is the provider's own error. */
  readonly kind: 'content' | 'keepalive' | 'tool' | 'last' | 'failure';
  /** As the client is to get it. */
  readonly text: string;
}

/** Follows one streamed reply. It throws on what it cannot read, since that might hide a tool call. */
export interface StreamReader {
  /** The events that these bytes complete. */
  read(bytes: Uint8Array): StreamEvent[];
  /** The events that the end of the stream completes. */
  end(): StreamEvent[];
  facts(): ReplyFacts;
  errorEvent(refusal: Refusal): string;
}

export interface Outgoing {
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
      | 'may_make_images'
    >
  >;

/** One request in a provider's format. */
export interface WireCall {
  readonly model: unknown;
  readonly bounds: CallBounds;
  /** The body as it came, but for the model's name, the output limit and the request for usage. */
  outgoing(ticket: Ticket): Outgoing | Promise<Outgoing>;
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

/** A refusal, or a fault of our own that is reported in the same shape. */
export type WireError = Omit<Refusal, 'code'> & { readonly code: RefusalCode | 'internal_error' };

/** A question of Holdpoint's own: text, with or without an image, or else sound to transcribe. */
export interface Question {
  readonly text?: string;
  readonly png?: Uint8Array;
  readonly flac?: Uint8Array;
}

export interface Answer {
  /** Absent when the reply holds no answer in the expected place. */
  readonly text: string | undefined;
  /** It reached its output limit. */
  readonly truncated: boolean;
}

export interface Composed {
  readonly format: WireFormat;
  readonly call: WireCall;
  readonly readAnswer: (reply: string) => Answer;
}

/** All that a server needs to know of the providers' formats. */
export interface Wires {
  readonly formats: readonly WireFormat[];
  compose(question: Question, model: Model | undefined, limits: Limits): Composed;
  errorBody(api: Api, error: WireError): object;
}

export interface ProviderRequest extends Outgoing {
  readonly settings: ProviderSettings;
  readonly path: string;
  /** The caller's. Only those that choose a version of the API are sent on. */
  readonly headers: Headers;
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
