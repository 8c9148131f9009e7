import { NOTIFY_EVENTS, type NotifyEvent } from '../../modules/notify/domain/receiver.js';
import type { Policy } from '../../core/policy.js';
import { type DraftScenario, policySays, quoted } from '../gherkin.js';
import { reachingShare } from './budgets.js';
import type { KeyMutator, Mutant } from './mutant.js';

const ASKING = [
  policySays({ tools: null, guardrails: { required_confirmations: ['pay'] } }),
  'When the agent uses the tool "pay" with "amount: 10"',
];

/** Steps that bring each event about. Only a server that reloads its policy refuses one, and no step does that. */
const CAUSES: Readonly<Partial<Record<NotifyEvent, DraftScenario>>> = {
  'approval.requested': ASKING,
  'approval.answered': [...ASKING, 'When an operator grants the request'],
  'plan.stopped': [
    'Given the plan "monday" was loaded with:\n"""\ncounters: { steps: 1 }\n"""',
    'When an operator stops the plan "monday"',
  ],
  'task.failed': [
    policySays({
      models: { scripted: { vision: false } },
      routing: {
        tiers: {
          blind: { model: 'scripted', mode: 'active', use_worker_default: false, requires: { vision: true } },
        },
      },
    }),
    'Given the task "draft" is queued for the "blind" tier',
    'When a worker runs what is due',
  ],
};

function causing(policy: Policy, event: NotifyEvent): DraftScenario[] {
  if (event !== 'budget.alert') return CAUSES[event] ? [CAUSES[event]] : [];
  return [...policy.budgets].flatMap(([name, { alert_at_percent }]) =>
    alert_at_percent ? reachingShare(policy, name, Math.min(...alert_at_percent)) : [],
  );
}

/** Takes each event from a receiver, of those that a scenario can bring about under this policy. */
export const receiverMutants: KeyMutator = ({ base: { policy }, at }) => {
  const { url_env = '', events = NOTIFY_EVENTS } = policy.notify[Number(at[1])] ?? {};
  return events.flatMap((event): Mutant | [] => {
    const causes = causing(policy, event);
    if (causes.length === 0) return [];
    const rest = events.filter((other) => other !== event);
    const told = `Then the receiver ${quoted(url_env)} is told of ${quoted(event)}`;
    return {
      ...(rest.length > 0 ? { at: [...at, 'events'], value: rest } : { at }),
      change: `no longer told of ${event}`,
      title: `${url_env} is told of ${event}`,
      drafts: () => causes.map((steps) => [...steps, told]),
    };
  });
};

/** Removes one threshold, and makes it a percent later. */
export const thresholdMutants: KeyMutator = ({ base: { policy }, at, written }) => {
  const [name, percent] = [String(at[1]), Number(written)];
  const alerted = `Then the budget ${quoted(name)} has alerted at ${percent} percent`;
  const shared = {
    at,
    title: `The budget ${quoted(name)} alerts at ${percent} percent`,
    drafts: () => reachingShare(policy, name, percent).map((steps) => [...steps, alerted]),
  };
  // Raised to above 100, or to another of its thresholds, it leaves a policy that cannot be used and is not tried.
  return [
    { ...shared, change: 'removed' },
    { ...shared, value: percent + 1, change: `raised from ${percent} to ${percent + 1}` },
  ];
};
