import type { Module } from '../../../core/module.js';
import { refuse } from '../../../core/refusal.js';
import { mayBePruned, type Pruning, PRUNING_ID, type Retention } from './pruning.js';

declare module '../../../core/extensions.js' {
  interface ModuleRecords {
    pruning: Pruning;
  }
  interface ModuleSettings {
    /** Without it, everything is kept. */
    readonly retention?: Retention;
  }
}

/** It has no events, since pruning tidies history and adds nothing to it. */
export const retention: Module<'pruning'> = {
  records: { pruning: null },
  apply: {},
  // Starting a pruned plan afresh would free what it had spent.
  refuseNewPlan(_caller, state, { plan, alone }) {
    if (alone || state.get('plan', plan) || !mayBePruned(plan, () => state.get('pruning', PRUNING_ID)))
      return undefined;
    return refuse(
      'conflict',
      `The plan "${plan}" was made for one call, and has been pruned. Use a new plan id.`,
    );
  },
};
