import type { z } from 'zod';
import { checkShape, withoutPlace } from '../core/faults.js';
import { idSchema } from '../core/names.js';
import { accept, type Outcome, refuseInput } from '../core/refusal.js';

/** Checks what a caller sent: types do not hold for JavaScript, or for anything that came over a wire. */
export function checkInput<T>(subject: string, schema: z.ZodType<T>, input: unknown): Outcome<T> {
  const checked = checkShape(schema, input);
  return checked.ok ? accept(checked.value) : refuseInput(subject, checked.faults.map(withoutPlace));
}

export function checkId(noun: string, id: unknown): Outcome<string> {
  const checked = checkShape(idSchema, id, ['id']);
  return checked.ok
    ? accept(checked.value)
    : refuseInput(`The ${noun}'s id`, checked.faults.map(withoutPlace));
}
