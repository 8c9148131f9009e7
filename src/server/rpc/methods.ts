import * as z from 'zod';
import { APPROVAL_STATUSES } from '../../core/approvals/approval.js';
import { callRequestSchema } from '../../core/calls/request.js';
import { isMapping } from '../../core/json.js';
import { accept, type Outcome } from '../../core/refusal.js';
import { routeRequestSchema } from '../../core/routing/request.js';
import { TASK_STATUSES } from '../../core/tasks/status.js';
import { verdictSchema } from '../../engine/approvals.js';
import { checkHeads } from '../../engine/audit/verify.js';
import {
  createSchema,
  endTurnSchema,
  getSchema,
  pickSchema,
  startTurnSchema,
} from '../../engine/sessions.js';
import { toolCheckSchema } from '../../engine/tools.js';
import { requestNeeds } from '../../gateway/formats/estimate.js';
import { reportSchema } from '../../gateway/self-reported.js';
import { method, type Method, OPERATOR_ONLY } from './method.js';

const LARGEST_PAGE = 1000;

const anything = z.unknown().optional();
const byId = z.strictObject({ id: z.string() });
const byHold = z.strictObject({ hold_id: z.string() });
const paged = z.strictObject({
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(LARGEST_PAGE).default(LARGEST_PAGE),
});

async function pageOf<T>(
  items: AsyncIterable<T>,
  { offset, limit }: z.output<typeof paged>,
): Promise<Outcome<T[]>> {
  const page: T[] = [];
  let index = 0;
  for await (const item of items) if (index++ >= offset && page.push(item) === limit) break;
  return accept(page);
}

const mapped = <T>(outcome: Outcome<T>, change: (value: T) => unknown): Outcome<unknown> =>
  outcome.ok ? accept(change(outcome.value)) : outcome;

export const METHODS: ReadonlyMap<string, Method> = new Map(
  Object.entries({
    'session.create': method(createSchema, ({ sessions }, params) => sessions.create(params)),
    'session.get': method(getSchema, ({ sessions }, params) => sessions.get(params)),
    'turn.start': method(startTurnSchema, ({ sessions }, params) => sessions.startTurn(params)),
    'turn.end': method(endTurnSchema, ({ sessions }, params) => sessions.endTurn(params)),
    'config.set': method(pickSchema.extend({ key: z.literal('model') }), ({ sessions }, { key, ...pick }) =>
      sessions.pick(pick),
    ),

    // Starting a plan is an operator's act: a gate's grants may exceed the policy's guardrails.
    preflight: method(
      z.strictObject({
        gate: z.string(),
        settings: anything,
        request: anything,
        start: z.string().optional(),
      }),
      async (engine, { gate, start, ...inputs }) =>
        accept(
          start === undefined ? engine.preflight(gate, inputs) : await engine.startPlan(gate, start, inputs),
        ),
      ({ start }) => start !== undefined,
    ),
    route: method(
      routeRequestSchema.extend({
        request: z
          .custom<Record<string, unknown>>(isMapping, { error: 'must be the body of a request' })
          .optional(),
      }),
      (engine, { request, ...task }) =>
        accept(engine.route({ ...task, needs: { ...(request && requestNeeds(request)), ...task.needs } })),
    ),
    cost: method(z.strictObject({ model: z.string(), usage: anything }), (engine, { model, usage }) =>
      mapped(engine.cost(model, usage), (cost) => ({ cost })),
    ),

    'plan.load': method(
      byId.extend({ metadata: anything }),
      ({ plans }, { id, metadata }) => plans.load(id, metadata),
      OPERATOR_ONLY,
    ),
    'plan.export': method(byId, ({ plans }, { id }) => plans.export(id)),
    'plan.show': method(byId, ({ plans }, { id }) => plans.show(id)),
    'plan.stop': method(byId, ({ plans }, { id }) => plans.stop(id)),
    'plan.list': method(paged, ({ plans }, page) => pageOf(plans.list(), page)),

    'tool.check': method(toolCheckSchema, async (engine, params) =>
      mapped(await engine.checkTools(params), () => ({ allowed: true })),
    ),
    'approval.list': method(
      paged.extend({ status: z.enum(APPROVAL_STATUSES).optional(), plan: z.string().optional() }),
      ({ approvals }, params) => pageOf(approvals.list(params), params),
    ),
    'approval.grant': method(
      verdictSchema,
      ({ approvals }, { id, ...options }) => approvals.grant(id, options),
      OPERATOR_ONLY,
    ),
    'approval.deny': method(byId, ({ approvals }, { id }) => approvals.deny(id), OPERATOR_ONLY),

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
      (engine, { tasks, dry_run, ...worker }) =>
        dry_run ? engine.tasks.dryRun(tasks, worker) : engine.tasks.add(tasks),
    ),
    'task.list': method(paged.extend({ status: z.enum(TASK_STATUSES).optional() }), ({ tasks }, params) =>
      pageOf(tasks.list(params), params),
    ),
    'task.show': method(byId, ({ tasks }, { id }) => tasks.show(id)),
    'task.cancel': method(byId, ({ tasks }, { id }) => tasks.cancel(id)),
    'task.retry': method(byId, ({ tasks }, { id }) => tasks.retry(id)),

    'audit.verify': method(
      z.strictObject({ heads: anything }),
      async ({ audit }, { heads = [] }) => {
        const checked = checkHeads(heads);
        return checked.ok ? accept(await audit.verify(checked.value)) : checked;
      },
      OPERATOR_ONLY,
    ),
    'audit.heads': method(paged, ({ audit }, page) => pageOf(audit.heads(), page), OPERATOR_ONLY),
    'audit.export': method(
      paged.extend({ plan: z.string().optional() }),
      ({ audit }, params) => pageOf(audit.export(params.plan), params),
      OPERATOR_ONLY,
    ),

    // These take the caller's word for what a call cost, which an agent's must not be.
    'call.admit': method(callRequestSchema, ({ calls }, params) => calls.admit(params), OPERATOR_ONLY),
    'call.settle': method(
      reportSchema.extend(byHold.shape),
      ({ calls }, { hold_id, ...report }) => calls.settle(hold_id, report),
      OPERATOR_ONLY,
    ),
    'call.release': method(byHold, ({ calls }, { hold_id }) => calls.release(hold_id), OPERATOR_ONLY),
    'call.renew': method(byHold, ({ calls }, { hold_id }) => calls.renew(hold_id), OPERATOR_ONLY),
  }),
);
