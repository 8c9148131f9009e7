import type { Model, Price } from '../models/model.js';
import { dollars, type Dollars, money, type Money } from '../money.js';
import { type Guard, type Ruled, rulesOn } from '../rules/rule.js';

/** What a custom guard sees. */
export interface GuardedPick {
  readonly model: string;
  readonly provider: string | null;
}

export interface CustomGuard {
  readonly name: string;
  /** Returns a warning when the pick needs consent. It must be synchronous and free of side effects. */
  readonly check: (pick: GuardedPick) => string | null | undefined;
}

export interface Warning {
  readonly kind: Guard['kind'];
  /** The guard's place in the policy, such as `guards.cost`. */
  readonly rule: string;
  readonly message: string;
  /** On a cost warning, what consent would cover: the base and dearest input price, then those of output. */
  readonly prices?: readonly Dollars[];
}

/** A guarded model, with the warnings that someone is to accept for it. */
export interface Consent {
  readonly model: string;
  readonly warnings: readonly Warning[];
}

export interface GuardReport {
  readonly warnings: readonly Warning[];
  /** The guards that threw. */
  readonly errors: readonly { readonly rule: string; readonly message: string }[];
}

const SIDES = ['input', 'output'] as const;

function dearest(price: Price, side: 'input' | 'output'): Money {
  return [price, ...(price.tiers ?? [])].map((rates) => rates[side] ?? 0n).reduce((a, b) => (a > b ? a : b));
}

/** The base and dearest input price, then those of output. */
export function pricesOf(price: Price): Dollars[] {
  return SIDES.flatMap((side) => [price[side] ?? 0n, dearest(price, side)].map(dollars));
}

/** Runs every guard. One that fails is reported, and does not stop the others. */
export function runGuards(policy: Ruled, model: Model, displayProvider: string | null): GuardReport {
  const warnings: Warning[] = [];
  const errors: GuardReport['errors'][number][] = [];
  // A typed provider is only shown: the call goes to the declared one, so the guards see both.
  const providers = new Set([displayProvider || model.provider, model.provider || displayProvider]);
  for (const { kind, name, path: rule, judge } of rulesOn(policy, 'pick')) {
    for (const provider of providers) {
      const { applies, error, message = '' } = judge({ model, provider });
      if (error !== undefined && !errors.some((each) => each.rule === rule))
        errors.push({ rule, message: `The guard "${name}" failed: ${error}` });
      if (applies && !warnings.some((each) => each.message === message))
        warnings.push({ kind, rule, message, ...(kind === 'cost' && { prices: pricesOf(model.price) }) });
    }
  }
  return { warnings, errors };
}

/** The warnings that `consent` does not cover: new ones, and a cost warning whose price has risen. */
export function beyondConsent(warnings: readonly Warning[], consent: readonly Warning[]): Warning[] {
  const covers = (given: Warning, now: Warning): boolean => {
    if (given.rule !== now.rule) return false;
    if (!now.prices) return now.kind === 'data_policy' || given.message === now.message;
    return now.prices.every((price, index) => money(price) <= money(given.prices?.[index] ?? '0'));
  };
  return warnings.filter((warning) => !consent.some((given) => covers(given, warning)));
}

export function describeWarnings(warnings: readonly Warning[]): string {
  return warnings.map((warning) => warning.message).join('\n');
}
