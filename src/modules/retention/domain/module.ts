import type { Module } from '../../../core/module.js';
import { refuse } from '../../../core/refusal.js';
import { put } from '../../../core/state.js';
import { type AuditCheckpoint, mayBePruned, type Pruning, PRUNING_ID, type Retention } from './pruning.js';
import type { RefusalCount, RefusalCounted } from './refusals.js';

declare module '../../../core/extensions.js' {
  interface ModuleRecords {
    pruning: Pruning;
    audit_checkpoint: AuditCheckpoint;
    refusal_count: RefusalCount;
  }
  interface ModuleEvents {
    retention: RefusalCounted;
  }
  interface ModuleSettings {
    /** Without it, everything is kept. */
    readonly retention?: Retention;
  }
}

/** Keeps the store from growing without end. Pruning has no events, since it tidies history and adds nothing to it. */
export const retention: Module<'pruning' | 'audit_checkpoint' | 'refusal_count', RefusalCounted> = {
  records: { pruning: null, audit_checkpoint: null, refusal_count: null },
  apply: { refusal_counted: ({ count }) => [put('refusal_count', count)] },
  // Starting a pruned plan afresh would free what it had spent.
  refuseNewPlan(_caller, state, { plan, alone }) {
    if (alone || state.get('plan', plan) || !mayBePruned(plan, () => state.get('pruning', PRUNING_ID)))
      return undefined;
    return refuse(
      'conflict',
      `The plan "${plan}" was made for a call that named none, and has been pruned. Use a new plan id.`,
    );
  },
};
