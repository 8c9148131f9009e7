import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from './postgres.js';
import { newLocation } from './stores.js';

export const STORE_FIXTURES = join(import.meta.dirname, '..', 'fixtures', 'stores');

/** The location of a new copy of the store that a format's release wrote. */
export async function copyOfFixture(format: string, kind: 'sqlite' | 'postgres'): Promise<string> {
  const location = await newLocation(kind);
  if (kind === 'sqlite') copyFileSync(join(STORE_FIXTURES, format, 'state.db'), location);
  else await sql(location, readFileSync(join(STORE_FIXTURES, format, 'postgres.sql'), 'utf8'));
  return location;
}
