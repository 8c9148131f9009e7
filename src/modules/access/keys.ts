import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { decideNewKey, decideRevocation, decideSuspension, noSuchKey } from './domain/decide.js';
import type { AccessKey, SignIn } from './domain/key.js';
import { type Caller, type Role, ROLES } from '../../core/caller.js';
import { hasRole, OPERATORS } from '../../core/permissions.js';
import { decided } from '../../core/decision.js';
import { sha256 } from '../../core/hash.js';
import { idSchema } from '../../core/input.js';
import { type Labels, labelsSchema, storedLabels } from '../../core/labels.js';
import { accept, mapOutcome, type Outcome, refuse, type Refused } from '../../core/refusal.js';
import { nameSchema } from '../../core/routing/route.js';
import type { Context } from '../../engine/context.js';
import { execute } from '../../engine/execute.js';
import { timeKey } from '../../core/sort-keys.js';
import { eachRecord, type Store } from '../../engine/store.js';

const keyNameSchema = z.string().regex(/^[A-Za-z\d][\w.-]{0,63}$/, {
  error: 'must be up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit',
});

export const keySchema = z.strictObject({
  name: keyNameSchema,
  role: z.enum(ROLES),
  budget: nameSchema.optional(),
  plan: idSchema.optional(),
  labels: labelsSchema.optional(),
});

export type KeyInput = z.input<typeof keySchema>;

export interface KeyView {
  readonly name: string;
  readonly role: Role;
  readonly budget: string | null;
  readonly plan: string | null;
  /** Absent when it has none. */
  readonly labels?: Labels;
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

// A key is 256 random bits, so a plain hash is as hard to reverse as a slow one.
export const idOfSecret = sha256;

function viewKey({
  name,
  role,
  budget,
  plan,
  labels,
  created_at,
  revoked_at,
  suspended_at,
}: AccessKey): KeyView {
  return {
    name,
    role,
    budget: budget ?? null,
    plan: plan ?? null,
    ...(storedLabels(labels) && { labels }),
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
  const key = `hp_${randomBytes(32).toString('base64url')}`;
  const id = idOfSecret(key);
  const created = await execute(
    context,
    [
      { kind: 'key_pointer', id: name },
      { kind: 'key', id },
    ],
    (scope, state) => decideNewKey(scope, state, { ...input, id }),
  );
  const warnings = role === 'agent' && budget === undefined && plan === undefined ? [UNLIMITED] : [];
  return mapOutcome(created, (record) => ({ key, ...viewKey(record), warnings }));
}

export async function revokeKey(context: Context, name: string): Promise<Outcome<KeyView>> {
  if (!keyNameSchema.safeParse(name).success) return noSuchKey();
  const revoked = await execute(context, [{ kind: 'key_pointer', id: name }], (scope, state) =>
    decideRevocation(scope, state, name),
  );
  return mapOutcome(revoked, viewKey);
}

/** Suspends a key, or with false resumes it. */
export async function suspendKey(
  context: Context,
  name: string,
  suspended: boolean,
): Promise<Outcome<KeyView>> {
  if (!keyNameSchema.safeParse(name).success) return noSuchKey();
  const changed = await execute(context, [{ kind: 'key_pointer', id: name }], (scope, state) =>
    decideSuspension(scope, state, name, suspended),
  );
  return mapOutcome(changed, viewKey);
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
  return callerWithKey(store, key === undefined ? undefined : idOfSecret(key));
}

/** A request that has waited must not go on under a key that was revoked or suspended meanwhile. */
export async function refuseLapsedKey({ store, caller }: Context): Promise<Refused | undefined> {
  const now = 'id' in caller ? await callerWithKey(store, String(caller.id)) : undefined;
  return now?.ok === false ? now : undefined;
}

async function callerWithKey(store: Store, id: string | undefined): Promise<Outcome<Caller>> {
  const found = id === undefined ? undefined : await store.get('key', id);
  if (found && found.revoked_at === undefined) {
    if (found.suspended_at === undefined) return accept(found);
    return refuse(
      'forbidden',
      `The key "${found.name}" is suspended. It works again once an operator has run: holdpoint key resume ${found.name}`,
    );
  }
  const cause =
    id === undefined ? 'No key was sent' : found ? 'This key was revoked' : 'This is no Holdpoint key';
  return refuse(
    'invalid_key',
    `${cause}. Send one from "holdpoint key create", as "Authorization: Bearer KEY" or "x-api-key".`,
  );
}

export const SIGN_IN_SECONDS = 12 * 3600;
const FORGOTTEN_AT_ONCE = 20;

export async function operatorOfKey({ store }: Context, key: string): Promise<Outcome<Caller>> {
  const caller = await authenticate(store, key);
  if (!caller.ok && caller.error.code === 'forbidden') return caller;
  if (!caller.ok) return refuse('invalid_key', 'That is no Holdpoint key, or it was revoked.');
  const { name, role } = caller.value;
  return !hasRole(caller.value, OPERATORS)
    ? refuse('forbidden', `The console needs an operator key, and "${name}" is an ${role} key.`)
    : caller;
}

/** Gives the secret for the browser to keep. Each sign-in clears away some that have expired. */
export async function signIn(context: Context, key: string): Promise<Outcome<string>> {
  const operator = await operatorOfKey(context, key);
  if (!operator.ok) return operator;
  const { store, clock } = context;
  const now = clock.now();
  const secret = randomBytes(32).toString('base64url');
  const record: SignIn = {
    id: idOfSecret(secret),
    key: idOfSecret(key),
    expires_at: now + SIGN_IN_SECONDS * 1000,
  };
  const old = await store.list('sign_in', { index: 'kept', before: timeKey(now), limit: FORGOTTEN_AT_ONCE });
  const signedOut = old.map(({ id }) => ({ type: 'signed_out', id }) as const);
  return execute(
    context,
    [record, ...old].map(({ id }) => ({ kind: 'sign_in', id })),
    () => decided(accept(secret), ...signedOut, { type: 'signed_in', signIn: record }),
  );
}

/** Asks the store every time, so that a sign-out or a revoked key takes effect at once on every server. */
export async function operatorOfSecret({ store, clock }: Context, secret: string): Promise<Outcome<Caller>> {
  const found = await store.get('sign_in', idOfSecret(secret));
  const key = found && clock.now() < found.expires_at ? await store.get('key', found.key) : undefined;
  return key && (key.revoked_at ?? key.suspended_at) === undefined
    ? accept(key)
    : refuse('invalid_key', 'Your sign-in has ended. Sign in again.');
}

export function signOut(context: Context, secret: string): Promise<void> {
  const id = idOfSecret(secret);
  return execute(context, [{ kind: 'sign_in', id }], () => decided(undefined, { type: 'signed_out', id }));
}
