import { asJson, canonicalJson, isMapping } from '../core/json.js';
import type { Labels } from '../core/labels.js';
import type { Limits } from '../core/limits.js';
import { type Outcome, refuse, type Refused } from '../core/refusal.js';
import type { ToolCheckInput } from '../engine/tools/check.js';

export interface ToolOptions {
  readonly plan: string;
  readonly parent?: string;
  readonly labels?: Labels;
  readonly name: string;
  /** How long to wait for an operator. Default: the policy's `approvals.wait_seconds`. */
  readonly wait_seconds?: number;
}

/** Frameworks pass one object of arguments, then a context of their own that differs on every call. */
function argumentsAmong([first, ...rest]: readonly unknown[]): unknown {
  const onlyContextFollows = rest.every((parameter) => parameter === undefined || isMapping(parameter));
  return rest.length === 0 || (isMapping(first) && onlyContextFollows) ? first : [first, ...rest];
}

/** The ai package passes its run's signal as `abortSignal` in that context, and LangChain as `signal`. */
function signalAmong(parameters: readonly unknown[]): AbortSignal | undefined {
  return parameters
    .map((parameter) => isMapping(parameter) && (parameter.abortSignal ?? parameter.signal))
    .find((signal) => signal instanceof AbortSignal);
}

/** Wraps a tool's function. A refusal is returned in place of its result, where the model can read it. */
export function guardTool<Parameters extends unknown[], Result>(
  checkTools: (input: ToolCheckInput, signal?: AbortSignal) => Promise<Outcome<null>>,
  limits: Limits,
  { name, ...reference }: ToolOptions,
  run: (...parameters: Parameters) => Result,
): (...parameters: Parameters) => Promise<Awaited<Result> | Refused> {
  return async (...parameters): Promise<Awaited<Result> | Refused> => {
    const given = argumentsAmong(parameters);
    const spelling = (): string => canonicalJson(asJson(given, limits.nesting_depth));
    const before = spelling();
    const checked = await checkTools(
      { ...reference, calls: [{ name, arguments: given }] },
      signalAmong(parameters),
    );
    if (!checked.ok) return checked;
    if (spelling() === before) return await run(...parameters);
    return refuse(
      'conflict',
      `The arguments of "${name}" changed while they were being checked, so it did not run. Pass it a copy.`,
    );
  };
}
