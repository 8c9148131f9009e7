import type { Caller } from './caller.js';
import { apply } from './apply.js';
import type { AuditedEvent, CallDenied, DenialFacts, DomainEvent, ToolsDenied } from './events.js';
import type { Limits } from './limits.js';
import { type Policy, stampOf } from './policy.js';
import type { Refusal } from './refusal.js';
import type { Kind, Records, State, Write } from './state.js';

/** What a decision knows besides the stored state and its command. */
export interface Scope {
  readonly policy: Policy;
  readonly caller: Caller;
  readonly limits: Limits;
  /** In milliseconds since 1970. */
  readonly now: number;
}

/** What the caller is told, and what happened. Nothing changes until the events are applied. */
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

/** The state as it would be after some events, for a decision of several steps. The state below is only read. */
export class Draft implements State {
  readonly #below: State;
  readonly #writes = new Map<string, Write>();
  readonly #events: DomainEvent[] = [];

  constructor(below: State) {
    this.#below = below;
  }

  get<K extends Kind>(kind: K, id: string): Records[K] | undefined {
    const write = this.#writes.get(`${kind}:${id}`);
    return write ? (write.record as Records[K] | undefined) : this.#below.get(kind, id);
  }

  emit(event: DomainEvent): void {
    this.#events.push(event);
    for (const write of apply(this, event)) this.#writes.set(`${write.kind}:${write.id}`, write);
  }

  /** Makes another decision a step of this one, and gives its outcome. */
  include<T>({ outcome, events }: Decision<T>): T {
    for (const event of events) this.emit(event);
    return outcome;
  }

  decided<T>(outcome: T): Decision<T> {
    return { outcome, events: this.#events };
  }
}
