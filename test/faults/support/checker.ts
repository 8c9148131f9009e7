// The one judge of every drill. It keeps its own books, with none of the engine's arithmetic.
import type { Served } from './provider.js';

export interface Entry {
  readonly plan: string;
  readonly hash: string;
  readonly event_type: string;
  readonly result: string;
  readonly context: {
    hold_id?: string;
    held?: string;
    cost?: string;
    estimated?: boolean;
    is_retry?: boolean;
    parent?: string;
    approval_id?: string;
    approvals?: string[];
    request?: { budget?: string };
  };
}

export interface Evidence {
  readonly limits: { max_cost: string; max_steps: number; budgets: Record<string, string> };
  /** The audit export, in its order. */
  readonly entries: Entry[];
  readonly served: Served[];
  /** What the store says of each plan (`plan NAME`) and budget (`budget NAME`) once every hold is due. */
  readonly balances: { purse: string; spent: string; held: string }[];
  readonly chainFaults: { plan: string; message: string }[];
}

interface Admission {
  readonly plan: string;
  readonly purses: string[];
  readonly held: bigint;
  end?: { cost: bigint; kind: 'exact' | 'estimated' | 'released'; final: boolean };
}

/** Dollars as a count of output tokens, at $100 for a million. Input is free. */
function tokens(dollars: string): bigint {
  const [, whole, fraction] = /^(\d+)(?:\.(\d{1,4}))?$/.exec(dollars) ?? [];
  if (whole === undefined) throw new Error(`$${dollars} is not the price of a whole number of tokens.`);
  return BigInt(whole + (fraction ?? '').padEnd(4, '0'));
}

function keepBooks({ entries, limits }: Evidence, faults: string[]) {
  const admissions = new Map<string, Admission>();
  const [used, steps] = [new Map<string, bigint>(), new Map<string, bigint>()];
  const add = (book: Map<string, bigint>, purse: string, amount: bigint): bigint =>
    book.set(purse, (book.get(purse) ?? 0n) + amount).get(purse);

  for (const { plan, event_type, result, context } of entries) {
    if (result !== 'allowed' || context?.hold_id === undefined) continue;
    if (event_type === 'call') {
      const plans = [plan, context.parent].filter(Boolean).map((id) => `plan ${id}`);
      const caps = new Map(plans.map((purse) => [purse, limits.max_cost]));
      const { budget } = context.request;
      if (budget) caps.set(`budget ${budget}`, limits.budgets[budget]);
      const held = tokens(context.held);
      admissions.set(context.hold_id, { plan, purses: [...caps.keys()], held });
      for (const [purse, cap] of caps)
        if (add(used, purse, held) > tokens(cap))
          faults.push(`${plan} was admitted past the money of ${purse}`);
      for (const purse of context.is_retry ? [] : plans)
        if (add(steps, purse, 1n) > limits.max_steps)
          faults.push(`${plan} was admitted past the steps of ${purse}`);
      continue;
    }
    const admission = admissions.get(context.hold_id);
    if (!admission || admission.end?.final) {
      faults.push(`${plan} has a charge with no open hold`);
      continue;
    }
    const cost = tokens(context.cost);
    for (const purse of admission.purses) add(used, purse, cost - (admission.end?.cost ?? admission.held));
    const kind = event_type === 'release' ? 'released' : context.estimated ? 'estimated' : 'exact';
    admission.end = { cost, kind, final: event_type !== 'expiry' };
  }
  return { admissions: [...admissions.values()], used };
}

function byPlan<T extends { plan: string }>(items: T[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(item.plan, [...(groups.get(item.plan) ?? []), item]);
  return groups;
}

/** One plan's admissions against what the provider saw of it. Only a task's plan has more than one. */
function* compare(plan: string, admissions: Admission[], served: Served[]): Generator<string> {
  if (served.length > admissions.length) yield `${plan} reached the provider without an admission`;
  const billable = served.filter(({ conduct }) => conduct !== 'answers 500');
  if (billable.length > admissions.filter(({ end }) => end?.kind !== 'released').length)
    yield `${plan} has a request that the provider may bill and that was not charged`;

  const reported = served.flatMap((request) => (request.tokens === undefined ? [] : BigInt(request.tokens)));
  for (const { held, end } of admissions) {
    if (!end) yield `${plan} has a hold that never ended`;
    else if (end.kind === 'estimated' && end.cost !== held)
      yield `${plan} has an estimate that is not its hold`;
    else if (end.kind === 'released' && end.cost !== 0n) yield `${plan} paid for a call that was released`;
    else if (end.kind === 'exact' && reported.includes(end.cost))
      reported.splice(reported.indexOf(end.cost), 1);
    else if (end.kind === 'exact')
      yield `${plan} was charged ${end.cost} tokens that the provider did not report`;
  }
}

/** Every promise that the evidence shows to be broken. */
export function faultsIn(evidence: Evidence): string[] {
  const faults = evidence.chainFaults.map(({ plan, message }) => `${plan} has a broken chain: ${message}`);
  const { admissions, used } = keepBooks(evidence, faults);

  const [admitted, served] = [byPlan(admissions), byPlan(evidence.served)];
  for (const plan of new Set([...admitted.keys(), ...served.keys()]))
    faults.push(...compare(plan, admitted.get(plan) ?? [], served.get(plan) ?? []));

  for (const { purse, spent, held } of evidence.balances) {
    if (tokens(held) !== 0n) faults.push(`${purse} still holds $${held}`);
    if (tokens(spent) !== (used.get(purse) ?? 0n))
      faults.push(`${purse} has spent other than its entries say`);
    used.delete(purse);
  }
  return [...faults, ...[...used.keys()].map((purse) => `${purse} is missing from the store`)];
}
