import * as z from 'zod';

export const textSchema = z.string().regex(/\S/, { error: 'must hold something' });
