import type { Json } from '../json.js';

export type InputType = 'bool' | 'int' | 'double' | 'string';

/** An `int` is a bigint, as the rule language wants it. */
export type InputValue = boolean | bigint | number | string;

export interface InputField {
  readonly name: string;
  readonly type: InputType;
  /** Without one, the input is required. */
  readonly default?: InputValue;
}

export type InputSection = 'settings' | 'request';

/** The checked inputs of one preflight. One that was missing or mistyped is absent. */
export type GateInputs = Readonly<Record<InputSection, ReadonlyMap<string, InputValue>>>;

/** A compiled expression. It throws when it cannot be evaluated. */
export interface Expression<T> {
  readonly evaluate: (inputs: GateInputs) => T;
  /** The inputs that it names, such as `settings.region`. */
  readonly reads: readonly string[];
}

/** A gate's inputs, and what it gives a run that passes. Its rules are among the policy's. */
export interface Gate {
  readonly name: string;
  /** Keyed by the lower-case name, since inputs may come in any letter case. */
  readonly settings: ReadonlyMap<string, InputField>;
  readonly request: ReadonlyMap<string, InputField>;
  readonly summary: ReadonlyMap<string, Expression<Json>>;
  /** Keyed by the guardrail's path: `max_cost`, `call_caps.image`. */
  readonly grants: ReadonlyMap<string, Expression<Json>>;
}

export interface GateFailure {
  readonly code: string;
  readonly message: string;
  readonly selector_path: string | null;
}
