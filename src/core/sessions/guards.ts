import { describeError } from '../errors.js';
import type { Model, Price } from '../models/model.js';
import { dollars, type Dollars, money, type Money } from '../money.js';
import { matchesWildcard } from '../tools/names.js';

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

export interface Guards {
  /** Whose consent a guarded model needs. By default a session's own confirmation is enough. */
  readonly consent?: 'user' | 'operator';
  /** Dollars for a million tokens. */
  readonly cost?: { readonly input_above?: Money; readonly output_above?: Money };
  readonly data_policy?: { readonly model_patterns: readonly string[]; readonly label?: string };
  readonly custom: readonly CustomGuard[];
}

export interface Warning {
  readonly kind: 'cost' | 'data_policy' | 'custom';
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

/** `*` stands for any text. Letter case is ignored, so that a spelling cannot slip past the guard. */
export function matchesPattern(pattern: string, name: string): boolean {
  return matchesWildcard(pattern.toLowerCase(), name.toLowerCase());
}

const SIDES = ['input', 'output'] as const;

function dearest(price: Price, side: 'input' | 'output'): Money {
  return [price, ...(price.tiers ?? [])].map((rates) => rates[side] ?? 0n).reduce((a, b) => (a > b ? a : b));
}

/** The base and dearest input price, then those of output. */
export function pricesOf(price: Price): Dollars[] {
  return SIDES.flatMap((side) => [price[side] ?? 0n, dearest(price, side)].map(dollars));
}

function costWarning({ cost }: Guards, { name, price }: Model): Warning[] {
  const excesses = SIDES.flatMap((side) => {
    const [rate, threshold] = [price[side], cost?.[`${side}_above`]];
    if (rate === undefined || threshold === undefined || rate <= threshold) return [];
    return `$${dollars(rate)} per million ${side} tokens (above $${dollars(threshold)})`;
  });
  if (excesses.length === 0) return [];
  const message = `Cost: "${name}" is an expensive model, at ${excesses.join(' and ')}.`;
  return [{ kind: 'cost', rule: 'guards.cost', message, prices: pricesOf(price) }];
}

function dataWarning({ data_policy }: Guards, model: Model): Warning[] {
  const matches = (pattern: string): boolean =>
    matchesPattern(pattern, model.name) || matchesPattern(pattern, model.id);
  if (!model.trains_on_data && !data_policy?.model_patterns.some(matches)) return [];
  const label = data_policy?.label ? ` (${data_policy.label})` : '';
  const message = `Data policy${label}: the vendor may train on the data that is sent to "${model.name}".`;
  return [{ kind: 'data_policy', rule: 'guards.data_policy', message }];
}

/** Runs every guard. One that throws is reported, and does not stop the others. */
export function runGuards(guards: Guards, model: Model, displayProvider: string | null): GuardReport {
  const warnings = [...costWarning(guards, model), ...dataWarning(guards, model)];
  const errors: GuardReport['errors'][number][] = [];
  // A typed provider is only shown: the call goes to the declared one, so the guards see both.
  const providers = new Set([displayProvider || model.provider, model.provider || displayProvider]);
  const runs = guards.custom.flatMap((guard) => [...providers].map((provider) => ({ ...guard, provider })));
  for (const { name, check, provider } of runs) {
    const rule = `guards.custom.${name}`;
    try {
      const answer: unknown = check(Object.freeze({ model: model.name, provider }));
      if (!answer) continue;
      // A promise is no verdict, and its rejection must not end the process.
      (answer as { catch?: (ignore: () => void) => void }).catch?.(() => undefined);
      if (typeof answer !== 'string') throw new TypeError('it must return text or nothing, synchronously');
      const message = `Custom guard "${name}": ${answer}`;
      if (!warnings.some((each) => each.message === message))
        warnings.push({ kind: 'custom', rule, message });
    } catch (error) {
      if (!errors.some((each) => each.rule === rule))
        errors.push({ rule, message: `The guard "${name}" failed: ${describeError(error)}` });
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
