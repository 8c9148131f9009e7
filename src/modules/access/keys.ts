import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { KEYS_TRAIL } from '../../core/audit/own-trails.js';
import { type Caller, type Role, ROLES } from '../../core/caller.js';
import { sha256 } from '../../core/hash.js';
import { idSchema } from '../../core/input.js';
import { type Labels, labelsSchema, storedLabels } from '../../core/labels.js';
import { mapOutcome, type Outcome } from '../../core/refusal.js';
import { nameSchema } from '../../core/routing/route.js';
import type { Context } from '../../engine/context.js';
import { execute, planKey } from '../../engine/execute.js';
import { eachRecord, type Store } from '../../engine/store.js';
import { decideKeyChange, decideNewKey, type KeyChange, noSuchKey } from './domain/decide.js';
import { type AccessKey, callerOf, invalidKey } from './domain/key.js';

const keyNameSchema = z.string().regex(/^[A-Za-z\d][\w.-]{0,63}$/, {
  error: 'must be up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit',
});

export const keySchema = z.strictObject({
  name: keyNameSchema,
  role: z.enum(ROLES),
  budget: nameSchema.optional(),
  plan: idSchema.optional(),
  labels: labelsSchema.optional(),
  speaks_for_user: z.boolean().optional(),
});

export type KeyInput = z.input<typeof keySchema>;

export interface KeyView {
  readonly name: string;
  readonly role: Role;
  readonly budget: string | null;
  readonly plan: string | null;
  /** Absent when it has none. */
  readonly labels?: Labels;
  /** Present on a key that was made to pass on a person's confirmations. */
  readonly speaks_for_user?: true;
  /** The keys through which it was made, nearest first. Absent if it was made on the store itself. */
  readonly made_by?: readonly string[];
  readonly created_at: string;
  readonly revoked_at: string | null;
  /** Absent unless it is suspended. */
  readonly suspended_at?: string;
}

export interface NewKey extends KeyView {
  /** Shown this once. */
  readonly key: string;
  readonly warnings: readonly string[];
}

export const newSecret = (): string => randomBytes(32).toString('base64url');

// A secret is 256 random bits, so a plain hash is as hard to reverse as a slow one.
export const idOfSecret = sha256;

function viewKey(key: AccessKey): KeyView {
  const { name, role, budget, plan, labels, speaks_for_user, made_by, created_at, revoked_at, suspended_at } =
    key;
  return {
    name,
    role,
    budget: budget ?? null,
    plan: plan ?? null,
    ...(storedLabels(labels) && { labels }),
    ...(speaks_for_user && { speaks_for_user }),
    ...(made_by && { made_by }),
    created_at: new Date(created_at).toISOString(),
    revoked_at: revoked_at === undefined ? null : new Date(revoked_at).toISOString(),
    ...(suspended_at !== undefined && { suspended_at: new Date(suspended_at).toISOString() }),
  };
}

const UNLIMITED =
  'This agent key has neither a budget nor a plan, so a new plan id gets it fresh limits. Unless a budget applies by itself, nothing bounds its total. Give it --budget or --plan.';

export async function createKey(
  context: Context,
  input: z.output<typeof keySchema>,
): Promise<Outcome<NewKey>> {
  const { name, role, budget, plan } = input;
  const key = `hp_${newSecret()}`;
  const id = idOfSecret(key);
  const created = await execute(
    context,
    [{ kind: 'key_pointer', id: name }, { kind: 'key', id }, planKey(KEYS_TRAIL)],
    (scope, state) => decideNewKey(scope, state, { ...input, id }),
  );
  const warnings = role === 'agent' && budget === undefined && plan === undefined ? [UNLIMITED] : [];
  return mapOutcome(created, (record) => ({ key, ...viewKey(record), warnings }));
}

export async function changeKey(
  context: Context,
  name: string,
  change: KeyChange,
): Promise<Outcome<KeyView>> {
  if (!keyNameSchema.safeParse(name).success) return noSuchKey();
  const changed = await execute(
    context,
    [{ kind: 'key_pointer', id: name }, planKey(KEYS_TRAIL)],
    (scope, state) => decideKeyChange(scope, state, name, change),
  );
  return mapOutcome(changed, viewKey);
}

/** The latest key of a name, even if it was revoked. */
export async function keyNamed({ store }: Context, name: string): Promise<AccessKey | undefined> {
  const pointer = await store.get('key_pointer', name);
  return pointer && store.get('key', pointer.key);
}

/** The latest key of each name. */
export async function* listKeys({ store }: Context, after?: string): AsyncGenerator<KeyView> {
  for await (const pointer of eachRecord(store, 'key_pointer', { after })) {
    const key = await store.get('key', pointer.key);
    if (key) yield viewKey(key);
  }
}

/** Asks the store every time, so that a revoked key stops at once on every server. */
export async function authenticate(store: Store, key: string | undefined): Promise<Outcome<Caller>> {
  return key === undefined
    ? invalidKey('No key was sent')
    : callerOf(await store.get('key', idOfSecret(key)));
}
