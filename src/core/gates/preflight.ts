import { describeError } from '../errors.js';
import { describeValue } from '../faults.js';
import { deepFreeze, isMapping, type Json, type JsonObject } from '../json.js';
import type { Limits } from '../limits.js';
import { checkGuardrails, type Guardrails } from '../plans/guardrails.js';
import type { Policy } from '../policy.js';
import { type GateRule, readsOf, rulesOn } from '../rules/rule.js';
import { suggestion } from '../suggest.js';
import type { Gate, GateFailure, GateInputs } from './gate.js';
import { readInputs } from './inputs.js';

export interface PreflightInputs {
  readonly settings?: unknown;
  readonly request?: unknown;
}

export interface PreflightResult {
  readonly ok: boolean;
  readonly failures: readonly GateFailure[];
  /** Null when an input or a rule could not be read, since its numbers would then be guesses. */
  readonly budget_summary: JsonObject | null;
}

export interface GateVerdict {
  readonly result: PreflightResult;
  /** What a gate that passed grants to the plan that it starts. */
  readonly grants: Guardrails | null;
}

function isPresent(inputs: GateInputs, path: string): boolean {
  const [section, name = ''] = path.split('.');
  return (section === 'settings' ? inputs.settings : inputs.request).has(name);
}

function ruleError(gate: Gate, place: string, cause: string, selector: string | null = null): GateFailure {
  const message = `gates.${gate.name}.${place} could not be evaluated: ${cause.replace(/\.$/, '')}. Correct it in the policy.`;
  return { code: 'rule_error', message, selector_path: selector };
}

const templates = new WeakMap<object, JsonObject>();

/**
 * An object with each name set to null. Filling a copy is safe for a name such as `__proto__`. So is
 * `Object.fromEntries`, but calling it in every preflight takes a tenth of the time.
 */
function templateOf(expressions: Gate['summary']): JsonObject {
  const template =
    templates.get(expressions) ?? Object.fromEntries([...expressions.keys()].map((name) => [name, null]));
  templates.set(expressions, template);
  return template;
}

function evaluateAll(
  gate: Gate,
  part: 'summary' | 'grants',
  inputs: GateInputs,
  errors: GateFailure[],
): Record<string, Json> {
  const values = { ...templateOf(gate[part]) };
  for (const [name, expression] of gate[part]) {
    try {
      values[name] = deepFreeze(expression.evaluate(inputs));
    } catch (error) {
      errors.push(ruleError(gate, `${part}.${name}`, describeError(error)));
    }
  }
  return values;
}

/** Guardrails from their values by path, such as `call_caps.image`. */
export function nestedGrants(values: readonly (readonly [string, Json])[]): unknown {
  const granted: Record<string, unknown> = {};
  const caps: Record<string, Json> = {};
  for (const [path, value] of values) {
    const [key = '', kind] = path.split('.');
    if (kind !== undefined) caps[kind] = value;
    granted[key] = kind === undefined ? value : caps;
  }
  return granted;
}

function grantsOf(gate: Gate, inputs: GateInputs, limits: Limits, errors: GateFailure[]): Guardrails | null {
  if (gate.grants.size === 0) return null;
  const values = Object.entries(evaluateAll(gate, 'grants', inputs, errors));
  if (errors.length > 0) return null;
  const checked = checkGuardrails(nestedGrants(values), [], limits);
  if (checked.ok) return checked.value;
  for (const fault of checked.faults) errors.push(ruleError(gate, 'grants', fault.message));
  return null;
}

/** Runs every rule and returns every failure. It does no I/O and never throws for a rule that fails. */
export function evaluateGate(
  gate: Gate,
  rules: readonly GateRule[],
  given: PreflightInputs,
  limits: Limits,
): GateVerdict {
  const errors: GateFailure[] = [];
  const inputs: GateInputs = {
    settings: readInputs(gate, 'settings', given.settings, errors),
    request: readInputs(gate, 'request', given.request, errors),
  };
  const allPresent = errors.length === 0;
  const failedRules: GateFailure[] = [];
  for (const rule of rules) {
    // A rule that reads a bad input is skipped: that input has its own failure already.
    if (!allPresent && !readsOf(rule).every((path) => isPresent(inputs, path))) continue;
    const { name: code, at, message, selector } = rule;
    const { applies, error } = rule.judge(inputs);
    if (applies) failedRules.push({ code, message, selector_path: selector });
    if (error !== undefined) errors.push(ruleError(gate, `rules[${at.at(-1)}] (${code})`, error, selector));
  }

  const summary = errors.length === 0 ? evaluateAll(gate, 'summary', inputs, errors) : null;
  const grants = errors.length + failedRules.length === 0 ? grantsOf(gate, inputs, limits, errors) : null;
  const failures = Object.freeze([...errors, ...failedRules].map((failure) => Object.freeze(failure)));
  const budget_summary = errors.length === 0 ? Object.freeze(summary) : null;
  return { result: Object.freeze({ ok: failures.length === 0, failures, budget_summary }), grants };
}

/** The result of a preflight that could not be run. */
export function failedPreflight({ code, message }: Omit<GateFailure, 'selector_path'>): PreflightResult {
  return deepFreeze({ ok: false, failures: [{ code, message, selector_path: null }], budget_summary: null });
}

/** Runs the policy's gate of this name. */
export function runGate(
  { policy, limits }: { readonly policy: Policy; readonly limits: Limits },
  name: string,
  inputs: PreflightInputs = {},
): GateVerdict {
  const stray = isMapping(inputs)
    ? Object.keys(inputs).find((key) => key !== 'settings' && key !== 'request')
    : describeValue(inputs);
  if (stray !== undefined) {
    const message = `A preflight takes a mapping of "settings" and "request", but was given ${stray}.`;
    return { result: failedPreflight({ code: 'invalid_request', message }), grants: null };
  }
  const gate = policy.gates.get(name);
  if (gate) return evaluateGate(gate, rulesOn(policy, 'run', name), inputs, limits);
  const message = `The policy has no gate named "${name}".${suggestion(name, policy.gates.keys())}`;
  return { result: failedPreflight({ code: 'unknown_gate', message }), grants: null };
}
