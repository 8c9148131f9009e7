import * as z from 'zod';
import * as keys from '../../modules/access/keys.js';
import * as plans from '../../engine/plans/plans.js';
import * as sessions from '../../engine/sessions/sessions.js';
import * as tasks from '../../modules/tasks/manage.js';
import { APPROVAL_STATUSES } from '../../core/approvals/approval.js';
import { callRequestSchema } from '../../engine/calls/request.js';
import { type Checked, checkShape } from '../../core/faults.js';
import { runGate } from '../../core/gates/preflight.js';
import { isMapping } from '../../core/json.js';
import { accept, mapOutcome, type Outcome } from '../../core/refusal.js';
import { routeRequestSchema, routeTask } from '../../core/routing/route.js';
import { TASK_STATUSES } from '../../modules/tasks/domain/status.js';
import { checkAudit, checkHeads } from '../../engine/audit/verify.js';
import { admitReportedCall, releaseHold, renewHoldById } from '../../engine/calls/admit.js';
import { correctCharge, correctionSchema } from '../../engine/calls/charges.js';
import type { Context } from '../../engine/context.js';
import { withCountAside } from '../../engine/count-aside.js';
import { reportSpend, spendQuerySchema } from '../../engine/spend/report.js';
import { timeRangeSchema } from '../../engine/time-range.js';
import { answerApproval, verdictSchema } from '../../engine/tools/approvals.js';
import { checkTools, toolCheckSchema } from '../../engine/tools/check.js';
import { alwaysDenied, toolNamesSchema } from '../../engine/tools/denied.js';
import { estimateText, requestNeeds } from '../../gateway/apis/common/estimate.js';
import { priceUsage, reportSchema, settleReport } from '../../gateway/self-reported.js';
import * as lists from './lists.js';
import { paged, pageOf } from './paging.js';

type RpcResult = Outcome<unknown> | Promise<Outcome<unknown>>;

/** Gives the faults of params that do not fit, or else the call to make. */
type Method = (params: unknown) => Checked<(context: Context, signal: AbortSignal) => RpcResult>;

function method<Params>(
  schema: z.ZodType<Params>,
  run: (context: Context, params: Params, signal: AbortSignal) => RpcResult,
): Method {
  return (params) => {
    const checked = checkShape(schema, params);
    return checked.ok
      ? { ok: true, value: (context, signal) => run(context, checked.value, signal) }
      : checked;
  };
}

const anything = z.unknown().optional();
const byId = z.strictObject({ id: z.string() });
const byName = z.strictObject({ name: z.string() });
const byHold = z.strictObject({ hold_id: z.string() });

/** Which role may use each is decided in `core/access/permissions.ts`. */
export const METHODS: ReadonlyMap<string, Method> = new Map(
  Object.entries({
    'session.create': method(sessions.createSchema, sessions.createSession),
    'session.get': method(sessions.getSchema, sessions.getSession),
    'turn.start': method(sessions.startTurnSchema, sessions.startSessionTurn),
    'turn.end': method(sessions.endTurnSchema, sessions.endSessionTurn),
    'config.set': method(
      sessions.pickSchema.extend({ key: z.literal('model') }),
      (context, { key, ...pick }) => sessions.pickSessionModel(context, pick),
    ),

    preflight: method(
      z.strictObject({
        gate: z.string(),
        settings: anything,
        request: anything,
        start: z.string().optional(),
      }),
      (context, { gate, start, ...inputs }) =>
        start === undefined
          ? accept(runGate(context, gate, inputs).result)
          : plans.startPlan(context, gate, start, inputs),
    ),
    route: method(
      routeRequestSchema.extend({
        request: z
          .custom<Record<string, unknown>>(isMapping, { error: 'must be the body of a request' })
          .optional(),
      }),
      (context, { request, ...task }) =>
        withCountAside({ ...(request && requestNeeds(request)), ...task.needs }, (needs) =>
          accept(routeTask(context, { ...task, needs })),
        ),
    ),
    cost: method(z.strictObject({ model: z.string(), usage: anything }), (context, { model, usage }) =>
      mapOutcome(priceUsage(context, model, usage), (cost) => ({ cost })),
    ),

    'plan.load': method(byId.extend({ metadata: anything }), (context, { id, metadata }) =>
      plans.loadPlan(context, id, metadata),
    ),
    'plan.set': method(byId.extend({ guardrails: anything }), (context, { id, guardrails }) =>
      plans.setPlan(context, id, guardrails),
    ),
    'plan.export': method(byId, (context, { id }) => plans.exportPlan(context, id)),
    'plan.show': method(byId, (context, { id }) => plans.showPlan(context, id)),
    'plan.stop': method(byId, (context, { id }) => plans.stopPlan(context, id)),
    'plan.list': method(paged, (context, page) => pageOf(page, lists.plans(context))),

    'tool.check': method(toolCheckSchema, async (context, params, signal) =>
      mapOutcome(await checkTools(context, params, signal), () => ({ allowed: true })),
    ),
    'tool.denied': method(toolNamesSchema, alwaysDenied),
    'approval.list': method(
      paged.extend({ status: z.enum(APPROVAL_STATUSES).optional(), plan: z.string().optional() }),
      (context, params) => pageOf(params, lists.approvals(context, params)),
    ),
    'approval.grant': method(verdictSchema, (context, params) => answerApproval(context, 'granted', params)),
    'approval.deny': method(byId, (context, params) => answerApproval(context, 'denied', params)),

    'task.add': method(
      z
        .strictObject({
          tasks: z.array(z.unknown()),
          dry_run: z.boolean().optional(),
          ...routeRequestSchema.pick({ worker_model: true, pin: true }).shape,
        })
        .refine(({ dry_run, worker_model, pin }) => dry_run || (worker_model === undefined && !pin), {
          path: ['dry_run'],
          error: 'must be true for worker_model and pin, which describe the worker of a dry run',
        }),
      (context, { tasks: batch, dry_run, ...worker }) =>
        dry_run
          ? tasks.dryRunTasks(context, batch, { ...worker, estimate: estimateText })
          : tasks.addTasks(context, batch),
    ),
    'task.list': method(paged.extend({ status: z.enum(TASK_STATUSES).optional() }), (context, params) =>
      pageOf(params, lists.tasks(context, params)),
    ),
    'task.show': method(byId, (context, { id }) => tasks.showTask(context, id)),
    'task.cancel': method(byId, (context, { id }) => tasks.cancelTask(context, id)),
    'task.retry': method(byId, (context, { id }) => tasks.retryTask(context, id)),

    'audit.verify': method(z.strictObject({ heads: anything }), (context, { heads = [] }) => {
      const checked = checkHeads(heads);
      return checked.ok ? checkAudit(context, checked.value) : checked;
    }),
    'audit.heads': method(paged, (context, page) => pageOf(page, lists.heads(context))),
    'audit.export': method(
      paged.extend({ plan: z.string().optional(), ...timeRangeSchema.shape }),
      (context, params) => pageOf(params, lists.entries(context, params)),
    ),

    'key.create': method(keys.keySchema, keys.createKey),
    'key.list': method(paged, (context, page) => pageOf(page, lists.keys(context))),
    'key.revoke': method(byName, (context, { name }) => keys.revokeKey(context, name)),
    'key.suspend': method(byName, (context, { name }) => keys.suspendKey(context, name, true)),
    'key.resume': method(byName, (context, { name }) => keys.suspendKey(context, name, false)),

    spend: method(spendQuerySchema, reportSpend),
    'budget.list': method(paged, (context, page) => pageOf(page, lists.budgets(context))),
    'charge.list': method(paged, (context, page) => pageOf(page, lists.charges(context))),
    'charge.correct': method(correctionSchema, correctCharge),

    'call.admit': method(callRequestSchema, admitReportedCall),
    'call.settle': method(reportSchema.extend(byHold.shape), (context, { hold_id, ...report }) =>
      settleReport(context, hold_id, report),
    ),
    'call.release': method(byHold, (context, { hold_id }) => releaseHold(context, hold_id)),
    'call.renew': method(byHold, (context, { hold_id }) => renewHoldById(context, hold_id)),
  }),
);
