import { eachRecord, type Store } from '../store.js';

/** One key's refused calls with one code that the trail left out. All but `count` describe the latest. */
export interface UnrecordedRefusals {
  readonly key: string;
  readonly code: string;
  readonly count: number;
  readonly at: string;
  readonly plan: string;
  readonly rule: string | null;
  readonly reason: string;
}

export async function* unrecordedRefusals(store: Store): AsyncGenerator<UnrecordedRefusals> {
  for await (const { key, code, unrecorded: count, last } of eachRecord(store, 'refusal_count')) {
    if (!last) continue;
    const { at, plan, rule = null, reason } = last;
    yield { key, code, count, at: new Date(at).toISOString(), plan, rule, reason };
  }
}
