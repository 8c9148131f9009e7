import { randomBytes } from 'node:crypto';
import type { Caller, SignIn } from '../../core/access/key.js';
import { refuseRole } from '../../core/access/permissions.js';
import { decided } from '../../core/decision.js';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import type { Context } from '../context.js';
import { execute } from '../execute.js';
import { timeKey } from '../indexes.js';
import { authenticate, idOfSecret } from './keys.js';

export const SIGN_IN_SECONDS = 12 * 3600;
const FORGOTTEN_AT_ONCE = 20;

export async function operatorOfKey({ store }: Context, key: string): Promise<Outcome<Caller>> {
  const caller = await authenticate(store, key);
  if (!caller.ok) return refuse('invalid_key', 'That is no Holdpoint key, or it was revoked.');
  const { name, role } = caller.value;
  return refuseRole(caller.value, 'console')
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
  return key && key.revoked_at === undefined
    ? accept(key)
    : refuse('invalid_key', 'Your sign-in has ended. Sign in again.');
}

export function signOut(context: Context, secret: string): Promise<void> {
  const id = idOfSecret(secret);
  return execute(context, [{ kind: 'sign_in', id }], () => decided(undefined, { type: 'signed_out', id }));
}
