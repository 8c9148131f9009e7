import { decided } from '../../core/decision.js';
import { stampOf } from '../../core/policy.js';
import { mapOutcome, type Outcome } from '../../core/refusal.js';
import type { Context } from '../../engine/context.js';
import { execute } from '../../engine/execute.js';
import { eachRecord } from '../../engine/store.js';
import { decideResend } from './domain/outbox.js';
import type { Notification, PolicyRefusal, Webhook } from './domain/webhook.js';

/** A message that has not been delivered. */
export type WebhookView = Notification & {
  readonly id: string;
  readonly timestamp: string;
  /** Its `url_env`, or null until a process that has the policy addresses it. */
  readonly receiver: string | null;
  readonly status: 'waiting' | 'failed';
  readonly attempts: number;
  readonly next_attempt_at: string | null;
  readonly error: string | null;
};

function viewWebhook({ id, notification, at, receiver, attempts, due_at, error }: Webhook): WebhookView {
  return {
    id,
    timestamp: new Date(at).toISOString(),
    receiver: receiver ?? null,
    status: due_at === undefined ? 'failed' : 'waiting',
    attempts,
    next_attempt_at: due_at === undefined ? null : new Date(due_at).toISOString(),
    error: error ?? null,
    ...notification,
  };
}

/** Oldest first. */
export async function* listWebhooks({ store }: Context): AsyncGenerator<WebhookView> {
  for await (const webhook of eachRecord(store, 'webhook')) yield viewWebhook(webhook);
}

export async function retryWebhook(context: Context, id: string): Promise<Outcome<WebhookView>> {
  const outcome = await execute(context, [{ kind: 'webhook', id }], (scope, state) =>
    decideResend(scope, state, id),
  );
  return mapOutcome(outcome, viewWebhook);
}

/** Tells the receivers of the policy in force that a changed one was refused. */
export function reportRefusedPolicy(context: Context, why: Omit<PolicyRefusal, 'in_force'>): Promise<null> {
  return execute(context, [], ({ policy }) =>
    decided(null, { type: 'policy_refused', refusal: { ...why, in_force: stampOf(policy) } }),
  );
}
