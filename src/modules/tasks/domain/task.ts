import * as z from 'zod';
import { idSchema } from '../../../core/input.js';
import type { Json } from '../../../core/json.js';
import { labelsSchema } from '../../../core/labels.js';
import { nameSchema } from '../../../core/routing/route.js';
import type { TaskStatus } from './status.js';

export const HIGHEST_PRIORITY = 1_000_000_000;

// People number their tasks, and spreadsheets write an empty cell as null.
const asText = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> =>
  z.preprocess((value) => (Number.isSafeInteger(value) ? String(value) : value), schema);
const orAbsent = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> =>
  z.preprocess((value) => value ?? undefined, schema.optional());
// Short enough to stand behind "task:" in a plan's id.
const taskId = asText(idSchema.max(190));

export const taskSchema = z.strictObject({
  id: orAbsent(taskId),
  prompt: z.string().regex(/\S/, { error: 'must hold some text' }),
  tier: orAbsent(nameSchema),
  model: orAbsent(nameSchema),
  plan_id: orAbsent(asText(idSchema)),
  priority: orAbsent(z.int().min(-HIGHEST_PRIORITY).max(HIGHEST_PRIORITY)),
  depends_on: orAbsent(z.array(taskId)),
  idempotency_key: orAbsent(asText(nameSchema)),
  max_output_tokens: orAbsent(z.int().min(1)),
  labels: orAbsent(z.record(z.string(), asText(labelsSchema.valueType))),
});

export type TaskInput = Partial<z.output<typeof taskSchema>> & { readonly prompt: string };

export interface TaskFailure {
  readonly code: string;
  readonly message: string;
  /** For a failure that came down a chain of dependencies, the sentence that names its root. */
  readonly cause?: string;
}

type WaitReason = 'approval' | 'money' | 'rate' | 'retry' | 'key';

/** The model that a task was routed to, and why. */
export interface Routing {
  readonly model: string | null;
  readonly source: string;
  readonly reason: string;
}

/** Only the holder of the token may record the running attempt's result. */
interface Lease {
  readonly token: string;
  readonly expires_at: number;
  readonly max_attempts: number;
  /** No money is held, as its runner pays for its own calls. */
  readonly unheld?: true;
}

export interface Task extends Pick<
  TaskInput,
  'prompt' | 'tier' | 'model' | 'plan_id' | 'max_output_tokens' | 'labels'
> {
  readonly id: string;
  readonly priority: number;
  readonly depends_on: readonly string[];
  /** A hash of what was asked for, which tells a repeat from a different task. */
  readonly content: string;
  /** The key that added it, and that key's budget. */
  readonly owner: string;
  readonly budget?: string;
  /** Its owner is a key, which may be suspended, and not the library or the CLI. */
  readonly by_key?: true;
  readonly created_at: number;
  /** Sorts after that of every older task. */
  readonly order: string;

  readonly status: TaskStatus;
  readonly attempts: number;
  /** The attempts before its latest retry by hand, which do not count towards the limit. */
  readonly attempts_forgiven?: number;
  /** How many of its dependencies have not completed. */
  readonly unmet: number;
  readonly dependants: readonly string[];
  /** How many of its dependants have been told of its present state. */
  readonly told: number;
  /** A queued task that is held back: until `until`, or, with a `purse`, in the line for that spend limit's held money. */
  readonly wait?: {
    readonly for: WaitReason;
    readonly until: number;
    readonly approval?: string;
    readonly purse?: string;
  };
  readonly lease?: Lease;
  /** The lease of a run that was cancelled, and whose worker may not have heard yet. */
  readonly abandoned?: Lease;
  /** A worker died while it ran. It may be the cause, so from then on a worker runs nothing beside it. */
  readonly alone?: true;
  readonly decision?: Routing;
  /** Store formats 1 and 2 did not keep this. */
  readonly completed_at?: number;
  readonly result?: Json;
  /** The answer reached its output limit. */
  readonly truncated?: boolean;
  readonly error?: TaskFailure;
}

/** Finds the task that was first added under an idempotency key. Its id is a hash of the key. */
export interface TaskPointer {
  readonly id: string;
  readonly task: string;
}

export function planOf({ id, plan_id }: Pick<Task, 'id' | 'plan_id'>): string {
  return plan_id ?? `task:${id}`;
}

export interface TaskView extends Pick<
  Task,
  'id' | 'status' | 'attempts' | 'prompt' | 'priority' | 'depends_on'
> {
  /** The model that it was routed to, or else the one that it names. */
  readonly model: string | null;
  readonly source: string | null;
  readonly reason: string | null;
  readonly result: Json;
  readonly truncated: boolean;
  readonly error: string | null;
  readonly error_code: string | null;
  readonly waiting_for: 'dependencies' | WaitReason | null;
  readonly tier: string | null;
  readonly plan_id: string;
  readonly created_at: string;
}

export function viewTask(task: Task): TaskView {
  const { id, status, attempts, decision, error, prompt, priority, depends_on } = task;
  return {
    id,
    status,
    attempts,
    model: decision ? decision.model : (task.model ?? null),
    source: decision?.source ?? null,
    reason: decision?.reason ?? null,
    result: task.result ?? null,
    truncated: task.truncated ?? false,
    error: error ? `${error.code}: ${error.message}` : null,
    error_code: error?.code ?? null,
    waiting_for: status !== 'queued' ? null : task.unmet > 0 ? 'dependencies' : (task.wait?.for ?? null),
    prompt,
    tier: task.tier ?? null,
    plan_id: planOf(task),
    priority,
    depends_on,
    created_at: new Date(task.created_at).toISOString(),
  };
}
