import type { PreflightInputs, PreflightResult } from '../core/gates/preflight.js';
import type { PlanMetadata } from '../core/plans/metadata.js';
import type { Policy } from '../core/policy.js';
import type { Outcome } from '../core/refusal.js';
import { route, type RouteDecision, type RouteRequest } from '../core/routing/route.js';
import type { SessionView } from '../core/sessions/session.js';
import type { SwitchResult } from '../core/sessions/switch.js';
import type { Context } from './context.js';
import { exportPlan, loadPlan } from './plan-metadata.js';
import { listPlans, type PlanView, showPlan } from './plans.js';
import { runGate, startPlan } from './preflight.js';
import * as sessions from './sessions.js';

/** The engine's use cases. A refusal is a value; only a bug or an outage throws. */
export interface Holdpoint {
  readonly policy: Policy;
  /** Runs a gate. It does no I/O. */
  preflight(gate: string, inputs: PreflightInputs): PreflightResult;
  /** Runs a gate and, if it passes, opens the plan with what the gate grants. */
  startPlan(gate: string, plan: string, inputs: PreflightInputs): Promise<PreflightResult>;
  /** Says which model a task would go to, and why. It does no I/O. */
  route(request?: RouteRequest): RouteDecision;
  readonly plans: {
    load(id: string, metadata: unknown): Promise<Outcome<PlanMetadata>>;
    export(id: string): Promise<Outcome<PlanMetadata>>;
    show(id: string): Promise<Outcome<PlanView>>;
    list(): AsyncIterable<PlanView>;
  };
  readonly sessions: {
    create(input: sessions.CreateSessionInput): Promise<Outcome<SessionView>>;
    get(input: sessions.SessionInput): Promise<Outcome<SessionView>>;
    pick(input: sessions.PickInput): Promise<Outcome<SwitchResult>>;
    startTurn(input: sessions.StartTurnInput): Promise<Outcome<SessionView>>;
    endTurn(input: sessions.EndTurnInput): Promise<Outcome<SessionView>>;
  };
  close(): Promise<void>;
}

/** `context` is asked afresh for each use case, so the policy behind it may change. */
export function createHoldpoint(context: () => Context): Holdpoint {
  return {
    get policy() {
      return context().policy;
    },
    preflight: (gate, inputs) => runGate(context(), gate, inputs).result,
    startPlan: (gate, plan, inputs) => startPlan(context(), gate, plan, inputs),
    route: (request = {}) => route(context().policy, request),
    plans: {
      load: (id, metadata) => loadPlan(context(), id, metadata),
      export: (id) => exportPlan(context(), id),
      show: (id) => showPlan(context(), id),
      list: () => listPlans(context()),
    },
    sessions: {
      create: (input) => sessions.createSession(context(), input),
      get: (input) => sessions.getSession(context(), input),
      pick: (input) => sessions.pickSessionModel(context(), input),
      startTurn: (input) => sessions.startSessionTurn(context(), input),
      endTurn: (input) => sessions.endSessionTurn(context(), input),
    },
    close: () => context().store.close(),
  };
}
