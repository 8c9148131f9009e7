import { isAgent } from '../access/permissions.js';
import { decided, type Decision, Draft, type Scope } from '../decision.js';
import { openLineage } from '../plans/open.js';
import { accept, type Outcome } from '../refusal.js';
import type { State } from '../state.js';
import type { TaskBatch } from './batch.js';
import { changeAndTell, changeTask } from './changes.js';
import { checkBatch } from './check-batch.js';
import type { Task } from './task.js';
import { hasEnded } from './transitions.js';

/** Gives each dependency its new dependants. One that has ended already tells them at once. */
function linkDependants(draft: Draft, newDependants: ReadonlyMap<string, readonly string[]>): void {
  const ended: string[] = [];
  for (const [id, added] of newDependants) {
    const dependency = draft.get('task', id);
    if (!dependency) continue;
    const { dependants, told } = dependency;
    const nothingToTell = !hasEnded(dependency) && told === dependants.length;
    changeTask(draft, {
      ...dependency,
      dependants: dependants.concat(added),
      told: told + (nothingToTell ? added.length : 0),
    });
    if (hasEnded(dependency)) ended.push(id);
  }
  for (const id of ended) {
    const current = draft.get('task', id);
    if (current) changeAndTell(draft, current);
  }
}

/** Adds every task of a batch, or none. */
export function decideBatch(scope: Scope, state: State, batch: TaskBatch): Decision<Outcome<Task[]>> {
  const checked = checkBatch(scope, state, batch);
  if (!checked.ok) return decided(checked);
  const { ids, fresh, pointers } = checked.value;

  const draft = new Draft(state);
  for (const [id, task] of pointers) draft.emit({ type: 'idempotency_key_used', pointer: { id, task } });
  const newDependants = new Map<string, string[]>();
  for (const task of fresh) {
    const unmet = task.depends_on.filter((id) => draft.get('task', id)?.status !== 'completed');
    for (const id of unmet) {
      if (!newDependants.has(id)) newDependants.set(id, []);
      newDependants.get(id)?.push(task.id);
    }
    changeTask(draft, { ...task, unmet: unmet.length });
    // The worker that runs the task is no agent, so an agent takes ownership of the plan now.
    const opened =
      task.plan_id !== undefined &&
      isAgent(scope.caller) &&
      openLineage(scope, draft, { plan: task.plan_id });
    if (opened && opened.ok) for (const event of opened.value.events) draft.emit(event);
  }
  linkDependants(draft, newDependants);
  return draft.decided(accept(ids.flatMap((id) => draft.get('task', id) ?? [])));
}
