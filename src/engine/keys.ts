import { hash, randomBytes } from 'node:crypto';
import * as z from 'zod';
import { type AccessKey, type Caller, type Role, ROLES } from '../core/access/key.js';
import { idSchema } from '../core/names.js';
import { accept, type Outcome, refuse } from '../core/refusal.js';
import { nameSchema } from '../core/routing/request.js';
import { findBudget } from './budgets.js';
import type { Context } from './context.js';
import { checkInput } from './input.js';
import { eachRecord, type Store, type Transaction } from './store.js';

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
export const idOfSecret = (key: string): string => hash('sha256', key);

function viewKey({ name, role, budget, plan, created_at, revoked_at }: AccessKey): KeyView {
  const times = {
    created_at: new Date(created_at).toISOString(),
    revoked_at: revoked_at === undefined ? null : new Date(revoked_at).toISOString(),
  };
  return { name, role, budget: budget ?? null, plan: plan ?? null, ...times };
}

function latestKey(transaction: Transaction, name: string): AccessKey | undefined {
  const id = transaction.get('key_pointer', name)?.key;
  return id === undefined ? undefined : transaction.get('key', id);
}

const UNLIMITED =
  'This agent key has neither a budget nor a plan, so a new plan id gets it fresh limits, and nothing bounds its total. Give it --budget or --plan.';

export async function createKey(context: Context, input: KeyInput): Promise<Outcome<NewKey>> {
  const checked = checkInput('The key', keySchema, input);
  if (!checked.ok) return checked;
  const { name, role, budget, plan } = checked.value;
  const known = budget === undefined ? undefined : findBudget(context, budget, 'invalid_request');
  if (known && !known.ok) return known;
  if (plan !== undefined && role !== 'agent') {
    return refuse(
      'invalid_request',
      'Only an agent key can be bound to a plan. Leave the plan out, or use the role agent.',
    );
  }

  const key = `hp_${randomBytes(32).toString('base64url')}`;
  const record: AccessKey = { ...checked.value, id: idOfSecret(key), created_at: context.clock.now() };
  const warnings = role === 'agent' && budget === undefined && plan === undefined ? [UNLIMITED] : [];
  return context.store.transact(
    [
      { kind: 'key_pointer', id: name },
      { kind: 'key', id: record.id },
    ],
    (transaction) => {
      const earlier = latestKey(transaction, name);
      if (earlier && earlier.revoked_at === undefined) {
        return refuse(
          'conflict',
          `There is a key named "${name}" already. Revoke it first, or choose another name.`,
        );
      }
      transaction.put('key', record);
      transaction.put('key_pointer', { id: name, key: record.id });
      if (plan !== undefined) transaction.put('plan_reservation', { id: plan });
      return accept({ key, ...viewKey(record), warnings });
    },
  );
}

export async function revokeKey({ store, clock }: Context, name: string): Promise<Outcome<KeyView>> {
  // The name is not repeated, as it may be the key itself, pasted by mistake.
  const unknown = refuse('not_found', 'There is no key of that name. "key list" shows the names.');
  if (!keyNameSchema.safeParse(name).success) return unknown;
  return store.transact([{ kind: 'key_pointer', id: name }], (transaction) => {
    const key = latestKey(transaction, name);
    if (!key) return unknown;
    const revoked = { ...key, revoked_at: key.revoked_at ?? clock.now() };
    transaction.put('key', revoked);
    return accept(viewKey(revoked));
  });
}

/** The latest key of each name. */
export async function* listKeys({ store }: Context): AsyncGenerator<KeyView> {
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
