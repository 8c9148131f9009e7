import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { decideNewKey, decideRevocation, noSuchKey } from '../../core/access/decide.js';
import { type AccessKey, type Caller, type Role, ROLES } from '../../core/access/key.js';
import { refuseRole } from '../../core/access/permissions.js';
import { sha256 } from '../../core/hash.js';
import { idSchema } from '../../core/names.js';
import { accept, mapOutcome, type Outcome, refuse } from '../../core/refusal.js';
import { nameSchema } from '../../core/routing/request.js';
import type { Context } from '../context.js';
import { execute } from '../execute.js';
import { checkInput } from '../input.js';
import { eachRecord, type Store } from '../store.js';

const keyNameSchema = z.string().regex(/^[A-Za-z\d][\w.-]{0,63}$/, {
  error: 'must be up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit',
});

const keySchema = z.strictObject({
  name: keyNameSchema,
  role: z.enum(ROLES),
  budget: nameSchema.optional(),
  plan: idSchema.optional(),
});

export type KeyInput = z.input<typeof keySchema>;

export interface KeyView {
  readonly name: string;
  readonly role: Role;
  readonly budget: string | null;
  readonly plan: string | null;
  readonly created_at: string;
  readonly revoked_at: string | null;
}

export interface NewKey extends KeyView {
  /** Shown this once. */
  readonly key: string;
  readonly warnings: readonly string[];
}

// A key is 256 random bits, so a plain hash is as hard to reverse as a slow one.
export const idOfSecret = sha256;

function viewKey({ name, role, budget, plan, created_at, revoked_at }: AccessKey): KeyView {
  const times = {
    created_at: new Date(created_at).toISOString(),
    revoked_at: revoked_at === undefined ? null : new Date(revoked_at).toISOString(),
  };
  return { name, role, budget: budget ?? null, plan: plan ?? null, ...times };
}

const UNLIMITED =
  'This agent key has neither a budget nor a plan, so a new plan id gets it fresh limits, and nothing bounds its total. Give it --budget or --plan.';

export async function createKey(context: Context, input: KeyInput): Promise<Outcome<NewKey>> {
  const checked = checkInput('The key', keySchema, input);
  if (!checked.ok) return checked;
  const { name, role, budget, plan } = checked.value;
  const key = `hp_${randomBytes(32).toString('base64url')}`;
  const id = idOfSecret(key);
  const created = await execute(
    context,
    [
      { kind: 'key_pointer', id: name },
      { kind: 'key', id },
    ],
    (scope, state) => decideNewKey(scope, state, { ...checked.value, id }),
  );
  const warnings = role === 'agent' && budget === undefined && plan === undefined ? [UNLIMITED] : [];
  return mapOutcome(created, (record) => ({ key, ...viewKey(record), warnings }));
}

export async function revokeKey(context: Context, name: string): Promise<Outcome<KeyView>> {
  if (!keyNameSchema.safeParse(name).success) return noSuchKey();
  return mapOutcome(
    await execute(context, [{ kind: 'key_pointer', id: name }], (scope, state) =>
      decideRevocation(scope, state, name),
    ),
    viewKey,
  );
}

/** The latest key of each name. */
export async function* listKeys({ store, caller }: Context): AsyncGenerator<KeyView> {
  if (refuseRole(caller, 'keys')) return;
  for await (const pointer of eachRecord(store, 'key_pointer')) {
    const key = await store.get('key', pointer.key);
    if (key) yield viewKey(key);
  }
}

/** Asks the store every time, so that a revoked key stops at once on every server. */
export async function authenticate(store: Store, key: string | undefined): Promise<Outcome<Caller>> {
  const found = key === undefined ? undefined : await store.get('key', idOfSecret(key));
  if (found && found.revoked_at === undefined) return accept(found);
  const cause =
    key === undefined ? 'No key was sent' : found ? 'This key was revoked' : 'This is no Holdpoint key';
  return refuse(
    'invalid_key',
    `${cause}. Send one from "holdpoint key create", as "Authorization: Bearer KEY" or "x-api-key".`,
  );
}
