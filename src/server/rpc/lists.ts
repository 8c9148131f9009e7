// The lists that RPC gives a page at a time, each with what marks a place in it.
import * as z from 'zod';
import { refuseRole } from '../../core/permissions.js';
import type { Plan } from '../../core/plans/plan.js';
import { accept } from '../../core/refusal.js';
import type { TaskView } from '../../modules/tasks/domain/task.js';
import { type KeyView, listKeys } from '../../modules/access/keys.js';
import { type AuditHead, auditHeads, exportedEntry, linksToExport } from '../../engine/audit/verify.js';
import { type ChargeView, estimatedCharges } from '../../engine/calls/charges.js';
import type { Context } from '../../engine/context.js';
import { reachablePlans, viewPlan } from '../../engine/plans/plans.js';
import { type BudgetPlace, type BudgetView, listBudgets } from '../../engine/spend/budgets.js';
import type { StoredLink } from '../../engine/store.js';
import { listTasks, type TaskFilter } from '../../modules/tasks/manage.js';
import type { TimeRange } from '../../engine/time-range.js';
import {
  type ApprovalFilter,
  type ApprovalView,
  listApprovals,
  placeOfApproval,
} from '../../engine/tools/approvals.js';
import type { PagedList } from './paging.js';

export const plans = (context: Context): PagedList<Plan, string> => ({
  name: ['plans'],
  place: z.string(),
  placeOf: ({ id }) => id,
  read: (after) => accept(reachablePlans(context, after)),
  view: (plan) => viewPlan(context, plan),
});

export const approvals = (context: Context, filter: ApprovalFilter): PagedList<ApprovalView, string> => ({
  name: ['approvals', filter.status],
  place: z.string(),
  placeOf: (approval) => placeOfApproval(approval, filter),
  read: (after) => accept(listApprovals(context, filter, after)),
});

export const tasks = (context: Context, { status }: TaskFilter): PagedList<TaskView, string> => ({
  name: ['tasks'],
  place: z.string(),
  placeOf: ({ id }) => id,
  read: (after) => accept(listTasks(context, { status }, after)),
});

export const heads = (context: Context): PagedList<AuditHead, string> => ({
  name: ['heads'],
  place: z.string(),
  placeOf: ({ plan }) => plan,
  read: (after) => auditHeads(context, after),
});

export const entries = (
  context: Context,
  { plan, since, until }: TimeRange & { plan?: string },
): PagedList<StoredLink, number> => ({
  name: ['entries', plan],
  place: z.int().min(0),
  placeOf: ({ position, seq }) => (plan === undefined ? position : seq),
  read: (after) => linksToExport(context, plan, { since, until }, after),
  view: exportedEntry,
});

export const keys = (context: Context): PagedList<KeyView, string> => ({
  name: ['keys'],
  place: z.string(),
  placeOf: ({ name }) => name,
  read: (after) => refuseRole(context.caller, 'keys') ?? accept(listKeys(context, after)),
});

export const budgets = (context: Context): PagedList<BudgetView, BudgetPlace> => ({
  name: ['budgets'],
  place: z.strictObject({ name: z.string(), value: z.string().nullable() }),
  placeOf: ({ name, value }) => ({ name, value }),
  read: (after) => listBudgets(context, after),
});

export const charges = (context: Context): PagedList<ChargeView, string> => ({
  name: ['charges'],
  place: z.string(),
  placeOf: ({ hold_id }) => hold_id,
  read: (after) => estimatedCharges(context, after),
});
