import { randomBytes } from 'node:crypto';

const server = process.env.HOLDPOINT_TEST_POSTGRES;

/** Why the tests that need PostgreSQL cannot run, if they cannot. */
export const WITHOUT_POSTGRES = server
  ? false
  : 'needs PostgreSQL: install it, as with "apt-get install postgresql", and run "npm test"';

function uniqueName(): string {
  return `test_${randomBytes(8).toString('hex')}`;
}

/** Runs SQL on a connection of its own, and gives the rows of a single statement. */
export async function sql(location: string, text: string): Promise<Record<string, unknown>[]> {
  const { default: pg } = await import('pg');
  const client = new pg.Client(location);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

export function withParameters(location: string, parameters: Record<string, string>): string {
  const url = new URL(location);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url.href;
}

/** A schema costs a small part of what a database does, and every scenario takes one. */
export async function newPostgresLocation(): Promise<string> {
  if (!server) throw new Error(`This ${WITHOUT_POSTGRES}.`);
  const schema = uniqueName();
  await sql(server, `CREATE SCHEMA ${schema}`);
  return withParameters(server, { options: `--search_path=${schema}`, application_name: schema });
}

/** The schema of a test's store, which is also the name that its connections go by. */
export function schemaOf(location: string): string {
  return new URL(location).searchParams.get('application_name') ?? '';
}
