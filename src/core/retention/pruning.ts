/** What pruning has removed that left no checkpoint: the plans of single calls. A store has one such record. */
export interface Pruning {
  readonly id: string;
  /** The audit entries that those plans had. */
  readonly entries: number;
  /** The greatest of their ids, which sort by age. */
  readonly last_plan: string;
}

export const PRUNING_ID = 'store';
