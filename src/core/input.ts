import * as z from 'zod';
import { checkShape, withoutPlace } from './faults.js';
import { accept, type Outcome, refuseInput } from './refusal.js';

/** The id of a plan, session or other record: text that every store, header and terminal keeps whole. */
export const idSchema = z
  .string()
  .min(1)
  .max(200)
  .refine((id) => id.isWellFormed() && !/\p{Cc}/u.test(id) && id.trim() === id, {
    error: 'must have no control characters and no spaces at its ends',
  });

/** How long a request may be kept open: at most a day, after which an approval expires. */
export const waitSecondsSchema = z.number().min(0).max(86_400);

/** A caller's own function, of which only that much can be checked. */
export const functionSchema = <T>(): z.ZodType<T, T> =>
  z.custom<T>((value) => typeof value === 'function', { error: 'must be a function' });

/** Checks what a caller sent: types do not hold for JavaScript, or for anything that came over a wire. */
export function checkInput<T>(subject: string, schema: z.ZodType<T>, input: unknown): Outcome<T> {
  const checked = checkShape(schema, input);
  return checked.ok ? accept(checked.value) : refuseInput(subject, checked.faults.map(withoutPlace));
}

/** Refuses a key that is not one of these, for options whose values are checked where they are used. */
export function checkKeys(subject: string, input: unknown, keys: readonly string[]): Outcome<unknown> {
  const schema = z.strictObject(Object.fromEntries(keys.map((key) => [key, z.unknown().optional()])));
  return checkInput(subject, schema, input);
}

export function checkId(noun: string, id: unknown): Outcome<string> {
  const checked = checkShape(idSchema, id, ['id']);
  return checked.ok
    ? accept(checked.value)
    : refuseInput(`The ${noun}'s id`, checked.faults.map(withoutPlace));
}
