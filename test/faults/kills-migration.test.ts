// test/stores/migration.test.ts shows what a migration writes. Here the store is large, and each kill has its place.
import { it } from 'node:test';
import { expect } from 'chai';
import { openHoldpoint } from '../../src/index.js';
import { MIGRATIONS } from '../../src/stores/migrations/index.js';
import { succeeded } from '../../src/testing/expect.js';
import { eventually } from '../server/support/waiting.js';
import { sql } from '../support/postgres.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';
import { chance, SCALE, SEED } from './support/chance.js';
import { crashAt, type CrashPoint, describePoint } from './support/crash.js';
import { PATIENCE } from './support/drill.js';
import { CALL_COST, CALLS_PER_PLAN, fingerprint, largeFormat1 } from './support/format-1.js';
import { countKills, type Launch, type Program, startProgram } from './support/programs.js';

// The migration takes 1,000 entries at a time, and ends each page by setting their times.
const PAGES = 10 * Math.min(SCALE, 10);
const PLANS = (PAGES * 1000) / (2 * CALLS_PER_PLAN);
const [TABLES, PAGE_END] = ['DROP COLUMN', 'SET at ='];

/** Every one but the last comes before the commit. */
function pointsOf(store: string): CrashPoint[] {
  const { below, pick } = chance(`migration on ${store}`);
  const inAPage = (): CrashPoint => ({
    steps: Array(1 + below(PAGES)).fill(PAGE_END),
    when: pick(['before', 'during', 'after'] as const),
  });
  return [
    { steps: [TABLES], when: 'during' },
    ...Array.from({ length: SCALE }, inAPage),
    { steps: [TABLES, 'COMMIT'], when: 'before' },
    { steps: [TABLES, 'COMMIT'], when: pick(['during', 'during', 'after'] as const) },
  ];
}

for (const { name, skip } of DURABLE_STORES) {
  it(
    `leaves one whole format on ${name} while the migration of a large store is killed`,
    { skip, ...PATIENCE },
    async (test) => {
      test.diagnostic(`seed ${SEED}, scale ${SCALE}, ${PAGES * 1000} entries`);
      const programs: Program[] = [];
      function open(store: string, launch: Launch = {}): Program {
        const env = { HOLDPOINT_STORE: store, ...launch.env };
        programs.push(closing(test, startProgram(['key', 'list'], scratchFolder(), { ...launch, env })));
        return programs.at(-1);
      }
      const kind = name as 'sqlite' | 'postgres';
      const [calm, store] = [await largeFormat1(kind, PLANS), await largeFormat1(kind, PLANS)];
      const migrated = open(calm).ended;
      const format1 = await fingerprint(store);
      expect(await migrated).to.equal(0);
      const latest = await fingerprint(calm);
      expect([format1.format, latest.format]).to.deep.equal(['1', String(MIGRATIONS.length)]);

      const points = pointsOf(name);
      for (const point of points) {
        await crashAt(point, (launch) => open(store, launch));
        // PostgreSQL may still be carrying out the dead program's last statement.
        const sessions = `SELECT FROM pg_stat_activity WHERE application_name = current_schema() AND pid <> pg_backend_pid()`;
        if (kind === 'postgres')
          await eventually(async () => expect(await sql(store, sessions)).to.have.length(0));
        const found = await fingerprint(store);
        const isCommitted =
          point === points.at(-1) && (point.when === 'after' || found.format === latest.format);
        expect(found, describePoint(point)).to.deep.equal(isCommitted ? latest : format1);
        if (point === points.at(-1))
          test.diagnostic(`a kill ${point.when} the commit left format ${found.format}`);
      }
      test.diagnostic(`kills: ${countKills(programs)}`);

      expect(await open(store).ended).to.equal(0);
      expect(await fingerprint(store)).to.deep.equal(latest);
      const holdpoint = closing(test, openHoldpoint({ policy: null, store }));
      const { faults, entries } = await holdpoint.audit.verify();
      expect([faults, entries > PAGES * 1000]).to.deep.equal([[], true]);
      const { rows } = succeeded(await holdpoint.spend({ by: ['plan'], since: '2026-01-01' }));
      const copies = rows.filter(({ plan }) => plan.startsWith('copy-'));
      expect(copies.map(({ calls, cost }) => [calls, Math.round(Number(cost) * 1e6)])).to.deep.equal(
        Array(PLANS).fill([CALLS_PER_PLAN, CALLS_PER_PLAN * CALL_COST]),
      );
    },
  );
}
