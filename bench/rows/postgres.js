import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { openHoldpoint } from '../../dist/index.js';
import { compare, figure, perSecond } from '../parts/compare.js';
import { addHistory, CALL, newSchema, policyAt, succeeded } from '../parts/setup.js';

const CALLERS = 64;
const SECONDS = 2;

/** What a team would write by hand: lock the budget, check it, and write a hold and an audit row. */
async function plainTransactions(url) {
  const pool = new pg.Pool({ connectionString: url, max: CALLERS });
  await pool.query(`CREATE TABLE budget (id int PRIMARY KEY, held numeric, most numeric); INSERT INTO budget VALUES (1, 0, 1000000);
    CREATE TABLE hold (id uuid PRIMARY KEY, amount numeric); CREATE TABLE audit (position bigserial PRIMARY KEY, entry text)`);
  const write = `WITH more AS (UPDATE budget SET held = held + 0.0045), held AS (INSERT INTO hold VALUES ($1, 0.0045))
    INSERT INTO audit (entry) VALUES ($2)`;
  async function admit() {
    const client = await pool.connect();
    await client.query('BEGIN');
    const { rows } = await client.query({
      name: 'lock',
      text: 'SELECT held + 0.0045 <= most AS fits FROM budget FOR UPDATE',
    });
    if (rows[0].fits)
      await client.query({ name: 'write', text: write, values: [randomUUID(), JSON.stringify(CALL)] });
    await client.query('COMMIT');
    client.release();
  }
  return { run: () => perSecond(CALLERS, SECONDS, admit), close: () => pool.end() };
}

async function holdpointAt(scale, store) {
  const engine = openHoldpoint({ policy: { document: policyAt(scale) }, store });
  await addHistory(engine, scale);
  const admit = async (caller) => succeeded(await engine.calls.admit({ ...CALL, plan: `plan-${caller}` }));
  return { run: () => perSecond(CALLERS, SECONDS, admit), close: () => engine.close() };
}

export async function measure({ postgres }) {
  if (!postgres)
    return console.error('Admission on PostgreSQL was left out, as PostgreSQL is not installed.');
  const all = [
    await holdpointAt(1, await newSchema(postgres)),
    await holdpointAt(10, await newSchema(postgres)),
    await plainTransactions(await newSchema(postgres)),
  ];
  const rates = await compare(
    `Admission on PostgreSQL, ${CALLERS} callers, one budget`,
    'admissions a second',
    {
      Holdpoint: all[0].run,
      'Holdpoint, 10× models, plans, history': all[1].run,
      'one plain transaction each': all[2].run,
    },
  );
  figure('times the plain transactions', rates.Holdpoint / rates['one plain transaction each']);
  await Promise.all(all.map(({ close }) => close()));
}
