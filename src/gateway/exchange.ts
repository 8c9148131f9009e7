import type { Refusal } from '../core/refusal.js';
import type { Charge } from '../engine/calls/settle.js';
import type { Context } from '../engine/context.js';
import type { InFlight } from '../engine/in-flight.js';
import type { PlanReference } from '../engine/lineage.js';
import type { Headers, Provider, WireCall, WireFormat, Wires } from './wire.js';

export interface GatewayRequest extends Partial<Pick<PlanReference, 'plan' | 'parent'>> {
  readonly format: WireFormat;
  readonly body: Uint8Array;
  readonly headers: Headers;
  readonly session_id?: string;
  readonly budget?: string;
  /** The client says that it repeats a call which failed. */
  readonly retry?: boolean;
  /** Aborts when the client hangs up. Many requests may share it. */
  readonly signal: AbortSignal;
  readonly observer?: Observer;
}

/** Told what a reply's status does not show. */
export interface Observer {
  charged(model: string, charge: Charge): void;
  /** A stream that had begun ended in this refusal. */
  cutShort(refusal: Refusal): void;
}

export interface GatewayReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | AsyncIterable<string>;
}

/** What one process keeps between calls. */
export interface Gateway {
  readonly provider: Provider;
  readonly inFlight: InFlight;
  /** Until when each model has asked to be left alone. */
  readonly resting: Map<string, number>;
}

export interface Gatehouse {
  readonly gateway: Gateway;
  readonly wires: Wires;
}

/** One request on its way through the gateway, across all of its attempts. */
export interface Exchange {
  readonly context: Context;
  readonly gateway: Gateway;
  readonly request: GatewayRequest;
  readonly call: WireCall;
  /** The same for the same caller, plan and body, so that a withheld reply is found again. */
  readonly replyId: string;
}
