import { EMPTY_TRAIL } from '../../core/audit/entry.js';
import { money } from '../../core/money.js';
import { put, remove, type State, type Write } from '../../core/state.js';
import { follows } from '../../engine/audit/chain.js';
import type { StoredLink } from '../../engine/store.js';
import { isUnnamed, PRUNING_ID } from './domain/pruning.js';

/** What happens to the start of one plan's chain. */
export interface ChainCut {
  /** The links that go. */
  readonly links: readonly StoredLink[];
  readonly writes: readonly Write[];
  /** Why the next link stays, if one does. */
  readonly stop?: 'recent' | 'broken';
}

/** An entry that was loaded can claim any time, so it goes once the entry of its load has gone. */
const isOld = ({ origin, at }: StoredLink, before: number): boolean => origin === 'loaded' || at < before;

/** Cuts old links from the start of a chain. One that does not verify stays, or pruning would hide the tampering. */
export function cutChain(state: State, id: string, links: readonly StoredLink[], before: number): ChainCut {
  const plan = state.get('plan', id);
  // Another process has pruned it whole, or else `audit verify` reports its links.
  if (!plan) return { links: [], writes: [] };
  const { trail } = plan;
  let last = state.get('audit_checkpoint', id) ?? { seq: 0, hash: EMPTY_TRAIL.head };
  const cut: StoredLink[] = [];
  let stop: ChainCut['stop'];
  for (const link of links) {
    if (link.seq <= last.seq) continue;
    const isNext = link.seq === last.seq + 1 && follows(last.hash, link);
    const fits = link.seq < trail.length || (link.seq === trail.length && link.hash === trail.head);
    if (!isNext || !fits) stop = 'broken';
    else if (!isOld(link, before)) stop = 'recent';
    if (stop) break;
    cut.push((last = link));
  }
  if (cut.length === 0) return { links: [], writes: [], stop };

  const { seq, hash } = last;
  if (seq === trail.length && isUnnamed(plan) && money(plan.held) === 0n) {
    const { entries = 0, last_plan = '' } = state.get('pruning', PRUNING_ID) ?? {};
    const pruning = { id: PRUNING_ID, entries: entries + seq, last_plan: id > last_plan ? id : last_plan };
    return {
      links: cut,
      writes: [remove('plan', id), remove('audit_checkpoint', id), put('pruning', pruning)],
    };
  }
  const visible = cut.filter((link) => link.origin !== 'load' && link.seq >= trail.visible_from);
  const shorter = {
    ...trail,
    visible_from: Math.max(trail.visible_from, seq + 1),
    visible_count: trail.visible_count - visible.length,
  };
  const writes = [put('plan', { ...plan, trail: shorter }), put('audit_checkpoint', { id, seq, hash })];
  return { links: cut, writes, stop };
}
