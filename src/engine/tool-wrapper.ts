import { canonicalJson, isMapping } from '../core/json.js';
import { type Refused, refuse } from '../core/refusal.js';
import type { Context } from './context.js';
import { asJson } from './tool-arguments.js';
import { checkTools } from './tools.js';

export interface ToolOptions {
  readonly plan: string;
  readonly parent?: string;
  readonly name: string;
}

/** Frameworks pass one object of arguments, then a context of their own that differs on every call. */
function argumentsAmong([first, ...rest]: readonly unknown[]): unknown {
  const onlyContextFollows = rest.every((parameter) => parameter === undefined || isMapping(parameter));
  return rest.length === 0 || (isMapping(first) && onlyContextFollows) ? first : [first, ...rest];
}

/** Wraps a tool's function. A refusal is returned in place of its result, where the model can read it. */
export function guardTool<Parameters extends unknown[], Result>(
  context: () => Context,
  { name, ...reference }: ToolOptions,
  run: (...parameters: Parameters) => Result,
): (...parameters: Parameters) => Promise<Awaited<Result> | Refused> {
  return async (...parameters): Promise<Awaited<Result> | Refused> => {
    const given = argumentsAmong(parameters);
    const spelling = (): string => canonicalJson(asJson(given, context().limits.nesting_depth));
    const before = spelling();
    const checked = await checkTools(context(), { ...reference, calls: [{ name, arguments: given }] });
    if (!checked.ok) return checked;
    if (spelling() === before) return await run(...parameters);
    return refuse(
      'conflict',
      `The arguments of "${name}" changed while they were being checked, so it did not run. Pass it a copy.`,
    );
  };
}
