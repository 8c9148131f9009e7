import type { Ticket } from '../core/calls/admit.js';
import type { Charge } from '../core/calls/hold.js';
import type { CallInput } from '../core/calls/request.js';
import { type PreflightInputs, type PreflightResult, runGate } from '../core/gates/preflight.js';
import type { Dollars } from '../core/money.js';
import type { PlanMetadata } from '../core/plans/metadata.js';
import type { Policy } from '../core/policy.js';
import type { Outcome, Refused } from '../core/refusal.js';
import { type RouteDecision, type RouteInput, routeTask } from '../core/routing/route.js';
import type { SessionView } from '../core/sessions/session.js';
import type { SwitchResult } from '../core/sessions/switch.js';
import type { DryRun } from '../core/tasks/dry-run.js';
import type { TaskView } from '../core/tasks/task.js';
import {
  createKey,
  type KeyInput,
  type KeyView,
  listKeys,
  type NewKey,
  revokeKey,
} from '../engine/access/keys.js';
import {
  type AuditHead,
  auditHeads,
  type AuditVerdict,
  checkAudit,
  exportAudit,
  type ExportedEntry,
} from '../engine/audit/verify.js';
import { admitReportedCall, releaseHold, renewHoldById } from '../engine/calls/admit.js';
import { settleOverdue } from '../engine/calls/holds.js';
import type { Context } from '../engine/context.js';
import { InFlight } from '../engine/in-flight.js';
import {
  exportPlan,
  listPlans,
  loadPlan,
  type PlanView,
  showPlan,
  startPlan,
  stopPlan,
} from '../engine/plans/plans.js';
import {
  createSession,
  type CreateSessionInput,
  endSessionTurn,
  type EndTurnInput,
  getSession,
  type PickInput,
  pickSessionModel,
  type SessionInput,
  startSessionTurn,
  type StartTurnInput,
} from '../engine/sessions/sessions.js';
import {
  addTasks,
  cancelTask,
  dryRunTasks,
  listTasks,
  retryTask,
  showTask,
  type TaskFilter,
  type Tasks,
} from '../engine/tasks/manage.js';
import {
  answerApproval,
  type ApprovalFilter,
  type ApprovalView,
  listApprovals,
} from '../engine/tools/approvals.js';
import { checkTools, guardTool, type ToolCheckInput, type ToolOptions } from '../engine/tools/check.js';
import { estimateText } from '../gateway/formats/estimate.js';
import {
  type CallReport,
  type CallResult,
  guardCall,
  priceUsage,
  type RunningCall,
  settleReport,
} from '../gateway/self-reported.js';

/** The engine's use cases. A refusal is a value; only a bug or an outage throws. */
export interface Holdpoint {
  readonly policy: Policy;
  /** Runs a gate. It does no I/O. */
  preflight(gate: string, inputs?: PreflightInputs): PreflightResult;
  /** Runs a gate and, if it passes, opens the plan with what the gate grants. */
  startPlan(gate: string, plan: string, inputs?: PreflightInputs): Promise<PreflightResult>;
  /** Says which model a task would go to, and why. It does no I/O. */
  route(request?: RouteInput): RouteDecision;
  readonly plans: {
    load(id: string, metadata: unknown): Promise<Outcome<PlanMetadata>>;
    export(id: string): Promise<Outcome<PlanMetadata>>;
    show(id: string): Promise<Outcome<PlanView>>;
    list(): AsyncIterable<PlanView>;
    stop(id: string): Promise<Outcome<PlanView>>;
  };
  /** Prices a provider's usage object. It does no I/O. */
  cost(model: string, usage: unknown): Outcome<Dollars>;
  /** Runs `run` only if the call passes every guardrail, and charges what it cost. */
  call<T>(input: CallInput, run: (call: RunningCall) => T): Promise<CallResult<Awaited<T>>>;
  /** The parts of `call`, for work that starts in one place and ends in another. */
  readonly calls: {
    admit(input: CallInput): Promise<Outcome<Ticket>>;
    /** Gives null, and changes nothing, when the hold has ended already. */
    settle(hold: string, report: CallReport): Promise<Outcome<Charge | null>>;
    release(hold: string): Promise<Outcome<Charge | null>>;
    renew(hold: string): Promise<Outcome<boolean>>;
  };
  /** Wraps a tool's function, so that it runs only if the plan allows it, and else returns the refusal. */
  tool<Parameters extends unknown[], Result>(
    options: ToolOptions,
    run: (...parameters: Parameters) => Result,
  ): (...parameters: Parameters) => Promise<Awaited<Result> | Refused>;
  checkTools(input: ToolCheckInput): Promise<Outcome<null>>;
  readonly approvals: {
    list(filter?: ApprovalFilter): AsyncIterable<ApprovalView>;
    grant(id: string, options?: { expires_in_seconds?: number }): Promise<Outcome<ApprovalView>>;
    deny(id: string): Promise<Outcome<ApprovalView>>;
  };
  readonly tasks: {
    /** Adds all of them, or none. */
    add(tasks: Tasks): Promise<Outcome<TaskView[]>>;
    list(filter?: TaskFilter): AsyncIterable<TaskView>;
    show(id: string): Promise<Outcome<TaskView>>;
    cancel(id: string): Promise<Outcome<TaskView>>;
    retry(id: string): Promise<Outcome<TaskView>>;
    /** Says what the tasks would do on a worker that sends them to their providers, and writes nothing. */
    dryRun(tasks: Tasks, worker?: Pick<RouteInput, 'worker_model' | 'pin'>): Promise<Outcome<DryRun>>;
  };
  readonly keys: {
    create(input: KeyInput): Promise<Outcome<NewKey>>;
    list(): AsyncIterable<KeyView>;
    revoke(name: string): Promise<Outcome<KeyView>>;
  };
  readonly audit: {
    verify(heads?: readonly AuditHead[]): Promise<AuditVerdict>;
    heads(): AsyncIterable<AuditHead>;
    export(plan?: string): AsyncIterable<ExportedEntry>;
  };
  readonly sessions: {
    create(input: CreateSessionInput): Promise<Outcome<SessionView>>;
    get(input: SessionInput): Promise<Outcome<SessionView>>;
    pick(input: PickInput): Promise<Outcome<SwitchResult>>;
    startTurn(input: StartTurnInput): Promise<Outcome<SessionView>>;
    endTurn(input: EndTurnInput): Promise<Outcome<SessionView>>;
  };
  /** Waits for the calls and writes that are under way, then closes the store. */
  close(): Promise<void>;
}

/** For the use cases that refuse only a role. The library's caller has none, so a refusal is a bug. */
function permitted<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  throw new Error(outcome.error.message);
}

/** `context` is asked afresh for each use case, so the policy behind it may change. */
export function createHoldpoint(context: () => Context, inFlight = new InFlight()): Holdpoint {
  const run =
    <Rest extends unknown[], T>(useCase: (context: Context, ...rest: Rest) => Promise<T>) =>
    (...rest: Rest): Promise<T> =>
      inFlight.track(useCase(context(), ...rest));
  return {
    get policy() {
      return context().policy;
    },
    preflight: (gate, inputs) => runGate(context(), gate, inputs).result,
    startPlan: async (...given) => permitted(await run(startPlan)(...given)),
    route: (request = {}) => routeTask(context(), request),
    plans: {
      load: run(loadPlan),
      export: run(exportPlan),
      show: run(showPlan),
      list: () => listPlans(context()),
      stop: run(stopPlan),
    },
    cost: (model, usage) => priceUsage(context(), model, usage),
    call: (input, work) => inFlight.track(guardCall(context(), input, work)),
    calls: {
      admit: run(admitReportedCall),
      settle: run(settleReport),
      release: run(releaseHold),
      renew: run(renewHoldById),
    },
    tool: (options, work) => guardTool(context, options, work),
    checkTools: run(checkTools),
    approvals: {
      list: (filter) => listApprovals(context(), filter),
      grant: (id, options) => run(answerApproval)('granted', { ...options, id }),
      deny: (id) => run(answerApproval)('denied', { id }),
    },
    tasks: {
      add: run(addTasks),
      list: (filter) => listTasks(context(), filter),
      show: run(showTask),
      cancel: run(cancelTask),
      retry: run(retryTask),
      dryRun: (tasks, worker) => dryRunTasks(context(), tasks, { ...worker, estimate: estimateText }),
    },
    keys: { create: run(createKey), list: () => listKeys(context()), revoke: run(revokeKey) },
    audit: {
      verify: async (heads) => permitted(await checkAudit(context(), heads)),
      heads: () => permitted(auditHeads(context())),
      export: (plan) => permitted(exportAudit(context(), plan)),
    },
    sessions: {
      create: run(createSession),
      get: run(getSession),
      pick: run(pickSessionModel),
      startTurn: run(startSessionTurn),
      endTurn: run(endSessionTurn),
    },
    async close() {
      await inFlight.drained();
      await settleOverdue(context().store);
      await context().store.close();
    },
  };
}
