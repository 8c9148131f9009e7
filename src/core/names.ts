import * as z from 'zod';

/** The id of a plan, session or other record: text that every store, header and terminal keeps whole. */
export const idSchema = z
  .string()
  .min(1)
  .max(200)
  .refine((id) => id.isWellFormed() && !/\p{Cc}/u.test(id) && id.trim() === id, {
    error: 'must have no control characters and no spaces at its ends',
  });
