import * as z from 'zod';

export const textSchema = z.string().regex(/\S/, { error: 'must hold something' });

/** CEL, or a plain true or false. */
export const conditionSchema = z.union([z.string(), z.boolean()]);
