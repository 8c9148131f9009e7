import type { Notification } from '../core/notify/webhook.js';

/** The console's page for what a message tells of. `server` has no slash at its end. */
export function linkTo(server: string, { type, data }: Notification): string {
  const page = `${server}/console`;
  switch (type) {
    case 'approval.requested':
    case 'approval.answered':
      return `${page}/approvals/${data.id}`;
    case 'budget.alert':
      return `${page}/budgets`;
    case 'plan.stopped':
      return `${page}/plans`;
    case 'task.failed':
      return `${page}/tasks`;
    case 'policy.refused':
      return page;
  }
}
