import { alertsAfter } from '../../../core/budgets/alerts.js';
import type { Scope } from '../../../core/decision.js';
import type { DomainEvent } from '../../../core/events.js';
import type { State } from '../../../core/state.js';
import { notificationOf } from './notifications.js';
import { queue } from './outbox.js';

/** The alerts and messages that an applied event brings about. They belong in its transaction. */
export function consequencesOf(
  scope: Scope,
  state: State,
  event: DomainEvent,
  nextId: () => string,
): readonly DomainEvent[] {
  const notification = notificationOf(state, event);
  return notification ? queue(scope, notification, nextId()) : alertsAfter(scope, state, event);
}
