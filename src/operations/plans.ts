import * as z from 'zod';
import { OPERATORS, WORKERS } from '../core/permissions.js';
import { accept } from '../core/refusal.js';
import * as plans from '../engine/plans/plans.js';
import { action, anything, byId, listing, noParams } from './operation.js';

export const PLANS = [
  action({
    name: 'plan.load',
    summary: "Validates a plan's guardrails, counters and audit trail, and then writes all of them or none.",
    roles: OPERATORS,
    input: byId.extend({ metadata: anything }),
    positional: ['id', 'metadata'],
    run: (context, { id, metadata }) => plans.loadPlan(context, id, metadata),
  }),
  action({
    name: 'plan.set',
    summary: "Changes some of a plan's guardrails, and leaves the others as they are.",
    roles: OPERATORS,
    input: byId.extend({ guardrails: anything }),
    positional: ['id', 'guardrails'],
    run: (context, { id, guardrails }) => plans.setPlan(context, id, guardrails),
  }),
  action({
    name: 'plan.export',
    summary: "Gives a plan's own guardrails, its counters and its audit trail, as `plan.load` takes them.",
    roles: WORKERS,
    input: byId,
    positional: ['id'],
    run: (context, { id }) => plans.exportPlan(context, id),
  }),
  action({
    name: 'plan.show',
    summary: 'Gives the guardrails in force for a plan, and what it has used.',
    roles: WORKERS,
    input: byId,
    positional: ['id'],
    run: (context, { id }) => plans.showPlan(context, id),
  }),
  action({
    name: 'plan.stop',
    summary: 'Halts a plan and its children.',
    roles: WORKERS,
    input: byId,
    positional: ['id'],
    run: (context, { id }) => plans.stopPlan(context, id),
  }),
  listing({
    name: 'plan.list',
    summary: 'Lists plans by id.',
    roles: WORKERS,
    input: noParams,
    list: (context, _params, after) => accept(plans.reachablePlans(context, after)),
    pages: { place: z.string(), placeOf: ({ id }) => id },
    view: plans.viewPlan,
  }),
];
