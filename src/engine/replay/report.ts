import { type Dollars, dollars, type Money } from '../../core/money.js';

export type ChangeKind = 'rerouted' | 'refused' | 'newly_allowed';

/** One decision that comes out differently. Each side is a model, a tool, or the code of a refusal. */
export interface Change {
  readonly kind: ChangeKind;
  readonly subject: 'call' | 'tool_call';
  readonly plan: string;
  readonly seq: number;
  readonly timestamp: string;
  readonly before: string;
  readonly after: string;
  readonly reason: string;
}

export interface ChangeGroup extends Pick<Change, 'kind' | 'subject' | 'before' | 'after'> {
  readonly count: number;
}

export interface ShadowSummary {
  readonly tier: string;
  readonly calls: number;
  /** How many the tier would have sent to another model, or blocked, had it been active. */
  readonly would_reroute: number;
  readonly would_block: number;
  readonly cost: Dollars;
  /** Always an estimate: it prices the same usage on the other model. */
  readonly cost_if_active: Dollars;
}

/** A tool rule that reads arguments which the trail did not keep. It is taken to do what it did at the time. */
export interface UnjudgedRule {
  readonly rule: string;
  readonly tool_calls: number;
  /** The arguments to list under `tools.audit_arguments`. */
  readonly missing: readonly string[];
}

/** How often one threshold of a budget would have alerted, over all its periods and values. */
export interface AlertCount {
  readonly budget: string;
  readonly percent: number;
  readonly count: number;
}

export interface ReplayReport {
  /** Model calls that were decided again, refused ones included, and how many of them come out differently. */
  readonly calls: number;
  readonly changed: number;
  readonly tool_calls: number;
  readonly tool_calls_changed: number;
  readonly cost_before: Dollars;
  readonly cost_after: Dollars;
  /** The part of each cost that is an estimate, and the decisions that rest on a guess at a request's length. */
  readonly estimated: {
    readonly cost_before: Dollars;
    readonly cost_after: Dollars;
    readonly decisions: number;
  };
  readonly groups: readonly ChangeGroup[];
  /** The first of them. */
  readonly changes: readonly Change[];
  readonly shadow: readonly ShadowSummary[];
  readonly unjudged: readonly UnjudgedRule[];
  readonly alerts: readonly AlertCount[];
  /** The audit entries that pruning has removed, if any. What they spent, counted or set is unknown to the replay. */
  readonly pruned?: number;
}

/** What replaying one entry adds to the report. */
export type ReplayFinding =
  | {
      readonly type: 'decision';
      readonly subject: Change['subject'];
      readonly change?: Change;
      readonly guessed?: boolean;
    }
  | {
      readonly type: 'cost';
      readonly side: 'before' | 'after';
      readonly amount: Money;
      readonly estimated: Money;
    }
  | { readonly type: 'alert'; readonly budget: string; readonly percent: number }
  | { readonly type: 'unjudged'; readonly rule: string; readonly missing: readonly string[] }
  | { readonly type: 'shadow'; readonly tier: string; readonly verdict: 'same' | 'reroute' | 'block' }
  | { readonly type: 'shadow_cost'; readonly tier: string; readonly cost: Money; readonly if_active: Money };

// Names come from callers, so without a bound the groups could grow with the traffic.
const MOST_GROUPS = 200;

export class ReportBuilder {
  readonly #decided = { call: 0, tool_call: 0 };
  readonly #changed = { call: 0, tool_call: 0 };
  readonly #cost = { before: 0n, after: 0n };
  readonly #estimated = { before: 0n, after: 0n };
  readonly #groups = new Map<string, ChangeGroup>();
  readonly #changes: Change[] = [];
  readonly #shadow = new Map<
    string,
    { same: number; reroute: number; block: number; cost: Money; if_active: Money }
  >();
  readonly #unjudged = new Map<string, UnjudgedRule>();
  readonly #alerts = new Map<string, AlertCount>();
  readonly #mostChanges: number;
  #guessed = 0;

  constructor(mostChanges: number) {
    this.#mostChanges = mostChanges;
  }

  #addChange(change: Change): void {
    this.#changed[change.subject]++;
    if (this.#changes.length < this.#mostChanges) this.#changes.push(change);
    const { kind, subject, before, after } = change;
    const named = { kind, subject, before, after };
    const fits = this.#groups.size < MOST_GROUPS || this.#groups.has(JSON.stringify(named));
    const group = fits ? named : { ...named, before: 'others', after: 'others' };
    const key = JSON.stringify(group);
    this.#groups.set(key, { ...group, count: (this.#groups.get(key)?.count ?? 0) + 1 });
  }

  add(finding: ReplayFinding): void {
    if (finding.type === 'decision') {
      this.#decided[finding.subject]++;
      if (finding.guessed) this.#guessed++;
      if (finding.change) this.#addChange(finding.change);
    } else if (finding.type === 'unjudged') {
      const { rule } = finding;
      const { tool_calls = 0, missing = [] } = this.#unjudged.get(rule) ?? {};
      this.#unjudged.set(rule, {
        rule,
        tool_calls: tool_calls + 1,
        missing: [...new Set([...missing, ...finding.missing])],
      });
    } else if (finding.type === 'alert') {
      const { budget, percent } = finding;
      const key = `${percent} ${budget}`;
      this.#alerts.set(key, { budget, percent, count: (this.#alerts.get(key)?.count ?? 0) + 1 });
    } else if (finding.type === 'cost') {
      this.#cost[finding.side] += finding.amount;
      this.#estimated[finding.side] += finding.estimated;
    } else {
      const name =
        this.#shadow.size < MOST_GROUPS || this.#shadow.has(finding.tier) ? finding.tier : 'others';
      const tier = this.#shadow.get(name) ?? { same: 0, reroute: 0, block: 0, cost: 0n, if_active: 0n };
      this.#shadow.set(name, tier);
      if (finding.type === 'shadow') tier[finding.verdict]++;
      else {
        tier.cost += finding.cost;
        tier.if_active += finding.if_active;
      }
    }
  }

  build(): ReplayReport {
    return {
      calls: this.#decided.call,
      changed: this.#changed.call,
      tool_calls: this.#decided.tool_call,
      tool_calls_changed: this.#changed.tool_call,
      cost_before: dollars(this.#cost.before),
      cost_after: dollars(this.#cost.after),
      estimated: {
        cost_before: dollars(this.#estimated.before),
        cost_after: dollars(this.#estimated.after),
        decisions: this.#guessed,
      },
      groups: [...this.#groups.values()].sort((a, b) => b.count - a.count),
      changes: this.#changes,
      alerts: [...this.#alerts.values()],
      unjudged: [...this.#unjudged.values()],
      shadow: [...this.#shadow].map(([tier, { same, reroute, block, cost, if_active }]) => ({
        tier,
        calls: same + reroute + block,
        would_reroute: reroute,
        would_block: block,
        cost: dollars(cost),
        cost_if_active: dollars(if_active),
      })),
    };
  }
}
