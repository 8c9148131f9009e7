import type { Gate } from '../../core/gates/gate.js';
import { evaluateGate, type PreflightInputs } from '../../core/gates/preflight.js';
import type { Limits } from '../../core/limits.js';

/** The index of each rule that these inputs break. Codes would not do: two rules may share one. */
export function failingRules(gate: Gate, inputs: PreflightInputs, limits: Limits): number[] {
  const rules = gate.rules.map((rule, index) => ({ ...rule, code: String(index) }));
  const { failures } = evaluateGate(
    { ...gate, rules, summary: new Map(), grants: new Map() },
    inputs,
    limits,
  ).result;
  return failures.map(({ code }) => Number(code)).filter(Number.isInteger);
}
