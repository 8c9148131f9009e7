import type * as z from 'zod';
import { checkShape, type PlacedFault } from '../../core/faults.js';
import type { Outcome } from '../../core/refusal.js';
import type { Holdpoint } from '../../app/holdpoint.js';

type Answer = Outcome<unknown> | Promise<Outcome<unknown>>;

export interface Method {
  /** The faults of params that do not fit, or else the call to make. */
  prepare(params: unknown): PlacedFault[] | { operatorOnly: boolean; run: (engine: Holdpoint) => Answer };
}

export function method<Params>(
  schema: z.ZodType<Params>,
  run: (engine: Holdpoint, params: Params) => Answer,
  operatorOnly: (params: Params) => boolean = () => false,
): Method {
  return {
    prepare(params) {
      const checked = checkShape(schema, params);
      if (!checked.ok) return checked.faults;
      return {
        operatorOnly: operatorOnly(checked.value),
        run: (engine) => run(engine, checked.value),
      };
    },
  };
}

export const OPERATOR_ONLY = (): boolean => true;
