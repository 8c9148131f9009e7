import type { CallRequest } from '../../core/calls/request.js';
import type { Refusal } from '../../core/refusal.js';
import type { RouteRequest } from '../../core/routing/request.js';
import { planOf, type Task, type TaskFailure } from '../../core/tasks/task.js';
import { estimateRequest } from '../../gateway/formats/estimate.js';

/** How a worker would run a task, as far as admission is concerned. */
export interface TaskTerms extends Pick<RouteRequest, 'worker_model' | 'pin'> {
  readonly lease_seconds: number;
  /** Whether the prompt goes to a provider. Any other runner pays for its own calls, so nothing is held. */
  readonly calls_provider: boolean;
}

export function callRequestFor(
  task: Task,
  { worker_model, pin, lease_seconds, calls_provider }: TaskTerms,
): CallRequest {
  const { needs, input_tokens } = estimateRequest({ messages: [{ role: 'user', content: task.prompt }] });
  return {
    plan: planOf(task),
    task: task.id,
    budget: task.budget,
    kind: 'chat',
    tier: task.tier,
    model: task.model,
    worker_model,
    pin,
    choices: 1,
    retry: task.attempts > 0,
    hold_seconds: lease_seconds,
    ...(calls_provider
      ? { needs: { api: 'any', ...needs }, input_tokens, max_output_tokens: task.max_output_tokens }
      : { needs, worst_case: '0.00' }),
  };
}

/** The gateway tells three kinds of blocked route apart by status. For a task they are one verdict. */
export function failureOf({ code, message }: Refusal): TaskFailure {
  return {
    code: code === 'unknown_tier' || code === 'context_too_large' ? 'capability_blocked' : code,
    message,
  };
}
