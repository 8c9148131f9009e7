import { isAgent } from '../../core/access/reach.js';
import { checkShape, type Fault } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import { howToRaise, type Limits } from '../../core/limits.js';
import { accept, type Outcome, refuse, type Refused } from '../../core/refusal.js';
import type { RecordKey } from '../../core/state.js';
import { type Task, taskSchema } from '../../core/tasks/task.js';
import type { Context } from '../context.js';
import { fingerprintOf, newId } from '../ids.js';
import { taskKey } from './dependants.js';

/** One task as it was given, or why its text could not be read. */
export interface TaskLine {
  readonly line: number;
  readonly value?: unknown;
  readonly unreadable?: string;
}

interface LineFault extends Fault {
  readonly line: number;
}

export interface Draft {
  readonly line: number;
  readonly task: Task;
  /** The id of the pointer for its idempotency key. */
  readonly pointer?: string;
}

export interface Batch {
  readonly drafts: readonly Draft[];
  readonly faults: readonly LineFault[];
  /** The ids on lines that have a fault, so that depending on one is not a second fault. */
  readonly faultyIds: ReadonlySet<unknown>;
  readonly keys: readonly RecordKey[];
}

export const faultOn = (line: number, code: string, path: string, message: string): LineFault => ({
  code,
  path,
  line,
  message: `Line ${line}: ${message}`,
});

export function refuseTooMany(count: number, { tasks_per_add }: Limits): Refused | undefined {
  if (count <= tasks_per_add) return undefined;
  return refuse(
    'too_large',
    `There are ${count} tasks, and at most ${tasks_per_add} can be added at once. ${howToRaise('tasks_per_add')}`,
  );
}

/** Checks what can be checked without the store. */
export function readBatch({ caller, clock, limits }: Context, lines: readonly TaskLine[]): Outcome<Batch> {
  const tooMany = refuseTooMany(lines.length, limits);
  if (tooMany) return tooMany;
  const [drafts, faults, faultyIds] = [[] as Draft[], [] as LineFault[], new Set<unknown>()];
  for (const { line, value, unreadable } of lines) {
    const checked = checkShape(taskSchema, value);
    if (!checked.ok) {
      const found =
        unreadable === undefined ? checked.faults : [{ code: 'syntax', path: '', message: unreadable }];
      for (const { code, path, message } of found) faults.push(faultOn(line, code, path, message));
      if (isMapping(value)) faultyIds.add(typeof value.id === 'number' ? String(value.id) : value.id);
      continue;
    }
    const {
      id,
      idempotency_key: key,
      priority = 0,
      depends_on = [],
      plan_id = caller.plan,
      ...rest
    } = checked.value;
    const asked = { ...rest, plan_id, priority, depends_on: [...new Set(depends_on)].sort() };
    const order = newId('task');
    const origin = {
      content: fingerprintOf(asked),
      owner: caller.name,
      budget: caller.budget,
      created_at: clock.now(),
      order,
    };
    const task: Task = {
      id: id ?? order,
      ...asked,
      ...origin,
      status: 'queued',
      attempts: 0,
      unmet: 0,
      dependants: [],
      told: 0,
    };
    // Agents must not be able to see or block each other's keys.
    drafts.push({
      line,
      task,
      pointer: key === undefined ? undefined : fingerprintOf([isAgent(caller) ? caller.name : null, key]),
    });
  }
  const keys = drafts.flatMap(({ task, pointer }): RecordKey[] => [
    ...[task.id, ...task.depends_on].map(taskKey),
    ...(pointer === undefined ? [] : [{ kind: 'task_pointer' as const, id: pointer }]),
    ...(task.plan_id === undefined || !isAgent(caller) ? [] : [{ kind: 'plan' as const, id: task.plan_id }]),
  ]);
  return accept({ drafts, faults, faultyIds, keys });
}
