import { apply } from './apply.js';
import type { DenialFacts } from './audit/event.js';
import type { Caller } from './caller.js';
import type { CallDenied } from './calls/events.js';
import type { AuditedEvent, DomainEvent } from './events.js';
import type { Limits } from './limits.js';
import type { Module, Occasion } from './module.js';
import { stampOf } from './policy.js';
import type { Refusal } from './refusal.js';
import { type Kind, type Records, type State, type WritableState, writeAll } from './state.js';
import type { ToolsDenied } from './tools/events.js';

/** What a decision knows besides the stored state and its command. */
export interface Scope extends Occasion {
  readonly caller: Caller;
  readonly limits: Limits;
  readonly modules: readonly Module[];
}

/** What the caller is told, and the events that are still to be applied. */
export interface Decision<T> {
  readonly outcome: T;
  readonly events: readonly DomainEvent[];
}

export function decided<T>(outcome: T, ...events: DomainEvent[]): Decision<T> {
  return { outcome, events };
}

/** The part of an audited event that says where, when, who and under which policy. */
export function stamp(
  { now, caller, policy }: Scope,
  plan: string,
): Pick<AuditedEvent, 'plan' | 'at' | 'actor' | 'policy'> {
  return { plan, at: now, actor: caller.name, policy: stampOf(policy) };
}

/** The part of an audited event that records a refusal. */
export function denial<Facts>(
  { code, rule, message, details, approval_id }: Refusal,
  facts: Facts,
): { result: 'denied'; rule?: string; reason: string; facts: DenialFacts & Facts } {
  return { result: 'denied', rule, reason: message, facts: { code, details, approval_id, ...facts } };
}

/** The event that says why a call or a set of tool calls was refused, if the refusal reached a plan. */
export function denialIn({ events }: Decision<unknown>): CallDenied | ToolsDenied | undefined {
  return events.find(
    (event): event is CallDenied | ToolsDenied =>
      (event.type === 'call' || event.type === 'tool_call') && event.result === 'denied',
  );
}

/**
 * The state of a transaction that is not yet committed, and the one place where events are applied. A decision
 * whose later steps must see its earlier ones takes the draft in place of a `State`, and emits as it goes.
 */
export class Draft implements State {
  readonly #scope: Scope;
  readonly #state: WritableState;
  readonly #events: DomainEvent[] = [];

  constructor(scope: Scope, state: WritableState) {
    this.#scope = scope;
    this.#state = state;
  }

  /** All that has been applied, in order. */
  get events(): readonly DomainEvent[] {
    return this.#events;
  }

  get<K extends Kind>(kind: K, id: string): Records[K] | undefined {
    return this.#state.get(kind, id);
  }

  /** Applies an event, and then those that it brings about in the modules. */
  emit(event: DomainEvent): void {
    const scope = this.#scope;
    writeAll(this.#state, apply(scope, this, event));
    this.#events.push(event);
    for (const { react } of scope.modules)
      for (const next of react?.(event, this, scope) ?? []) this.emit(next);
  }

  /** Applies a decision's events, and gives its outcome. */
  include<T>({ outcome, events }: Decision<T>): T {
    for (const event of events) this.emit(event);
    return outcome;
  }
}
