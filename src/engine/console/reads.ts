import type { Approval } from '../../core/approvals/approval.js';
import type { AuditEntry } from '../../core/audit/entry.js';
import { accountId, type BudgetAccount, openAllowance } from '../../core/budgets/account.js';
import type { Budget } from '../../core/budgets/budget.js';
import { periodOf } from '../../core/budgets/period.js';
import { checkId } from '../../core/input.js';
import type { Money } from '../../core/money.js';
import type { Guardrails } from '../../core/plans/guardrails.js';
import { guardrailsOf, type Plan } from '../../core/plans/plan.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import { type TaskView, viewTask } from '../../core/tasks/task.js';
import type { Context } from '../context.js';
import { timeKey, workedAt } from '../indexes.js';
import { isStopped } from '../plans/plans.js';
import { listPage, type ListQuery, type Page, PERIODS } from '../store.js';
import { OPEN_TASKS } from '../tasks/queue.js';

// These reads are for operators, so none narrows to an agent's own. Each costs one page, however much is stored.

export type Paging = Pick<ListQuery, 'after' | 'limit'>;

/** The longest waiting first. */
export function pendingApprovals(context: Context, { after = '', limit }: Paging): Promise<Page<Approval>> {
  const live = timeKey(context.clock.now() + 1);
  return listPage(context.store, 'approval', { index: 'pending', after: after > live ? after : live, limit });
}

export async function findApproval({ store }: Context, id: string): Promise<Outcome<Approval>> {
  const checked = checkId('approval', id);
  if (!checked.ok) return checked;
  const approval = await store.get('approval', id);
  return approval ? accept(approval) : refuse('not_found', `There is no approval "${id}".`);
}

export interface PlanStanding {
  readonly plan: Plan;
  /** Its own guardrails, or else the policy's. */
  readonly limits: Guardrails;
  /** Whether it, or an ancestor, was stopped. */
  readonly stopped: boolean;
  readonly worked_at?: number;
}

export async function standingOf(context: Context, plan: Plan): Promise<PlanStanding> {
  const stopped = await isStopped(context, plan);
  return { plan, limits: guardrailsOf(plan, context.policy), stopped, worked_at: workedAt(plan) };
}

export async function recentPlans(context: Context, paging: Paging): Promise<Page<PlanStanding>> {
  const { items, next } = await listPage(context.store, 'plan', { ...paging, index: 'recent' });
  return { items: await Promise.all(items.map((plan) => standingOf(context, plan))), next };
}

/** Newest first. A plan's links are numbered without gaps, so a page is a range of those numbers. */
export async function trailPage(
  { store }: Context,
  { id, trail }: Plan,
  { after = '', limit }: Paging,
): Promise<Page<AuditEntry>> {
  const top = /^\d+$/.test(after) ? Math.min(Number(after) - 1, trail.length) : trail.length;
  const bottom = Math.max(trail.visible_from, top - limit + 1);
  if (top < bottom) return { items: [] };
  const links = await store.readAudit({ plan: id, after: bottom - 1, limit: top - bottom + 1 });
  return {
    items: links.reverse().map(({ entry }) => JSON.parse(entry) as AuditEntry),
    next: bottom > trail.visible_from ? String(bottom) : undefined,
  };
}

export interface BudgetStanding {
  readonly name: string;
  readonly budget: Budget;
  readonly period: string;
  readonly account: BudgetAccount;
}

export async function budgetPage(
  { policy, store, clock }: Context,
  { after = '', limit }: Paging,
): Promise<Page<BudgetStanding>> {
  const now = clock.now();
  const rest = [...policy.budgets].filter(([name]) => name > after).sort(([a], [b]) => (a < b ? -1 : 1));
  const items = await Promise.all(
    rest.slice(0, limit).map(async ([name, budget]) => {
      const id = accountId({ name, budget }, now);
      const { account } = openAllowance({ name, budget }, now, await store.get('account', id));
      return { name, budget, period: periodOf(budget, now).name, account };
    }),
  );
  return { items, next: rest.length > limit ? items.at(-1)?.name : undefined };
}

/** All tasks by id, or only those that a worker has or will come to. */
export async function taskPage({ store }: Context, due: boolean, paging: Paging): Promise<Page<TaskView>> {
  const { items, next } = await listPage(store, 'task', { ...paging, index: due ? OPEN_TASKS : undefined });
  return { items: items.map(viewTask), next };
}

export interface ModelSpend {
  readonly model: string;
  readonly total: Money;
  /** One for each of the series' `starts`. */
  readonly amounts: readonly Money[];
}

export interface SpendSeries {
  readonly starts: readonly number[];
  /** The most expensive first. */
  readonly models: readonly ModelSpend[];
}

export const sum = (amounts: readonly Money[]): Money => amounts.reduce((total, each) => total + each, 0n);

/** The latest `count` hours or days. */
export async function spendSeries(
  { store, clock }: Context,
  { period, count }: { period: keyof typeof PERIODS; count: number },
): Promise<SpendSeries> {
  const length = PERIODS[period];
  const from = (Math.floor(clock.now() / length) - count + 1) * length;
  const starts = Array.from({ length: count }, (_, index) => from + index * length);
  const byModel = new Map<string, Money[]>();
  const sums = await store.sumCharges({ from, to: from + count * length, by: ['model'], period });
  for (const { group, cost } of sums) {
    const { model = '', start = from } = group;
    byModel.set(model, (byModel.get(model) ?? starts.map(() => 0n)).with(starts.indexOf(start), cost));
  }
  const models = [...byModel]
    .map(([model, amounts]) => ({ model, amounts, total: sum(amounts) }))
    .filter(({ total }) => total > 0n)
    .sort((a, b) => Number(b.total - a.total));
  return { starts, models };
}
