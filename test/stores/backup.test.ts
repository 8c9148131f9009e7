import { rejects } from 'node:assert/strict';
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { verifyAudit } from '../../src/engine/audit/verify.js';
import { collect } from '../../src/engine/collect.js';
import { openHoldpoint } from '../../src/index.js';
import { backUpStore } from '../../src/stores/backup.js';
import { copyStore } from '../../src/stores/copy.js';
import { openStore } from '../../src/stores/open.js';
import { succeeded } from '../../src/testing/expect.js';
import { startChild } from '../support/child.js';
import { startProxy } from '../support/postgres-proxy.js';
import { newPostgresLocation, sql, WITHOUT_POSTGRES } from '../support/postgres.js';
import { closing, scratchFolder } from '../support/scratch.js';
import { DURABLE_STORES } from '../support/stores.js';
import { count } from './counting.js';

const FORMAT_1 = join(import.meta.dirname, '..', 'fixtures', 'stores', 'format-1');
const newFile = (): string => join(scratchFolder(), 'backup.db');
const open = async (test, location) => closing(test, await openStore(location));

async function withOnePlan(test, location: string): Promise<string> {
  await count(await open(test, location), 'a');
  return location;
}

// Every call adds to a child plan and to its parent, so a backup of two moments would not add up.
const BUSY = `
  const engine = holdpoint.openHoldpoint({ policy: null, store: input.store, env: {} });
  let going = true;
  process.stdin.on('end', () => (going = false)).resume();
  const check = (n) => engine.checkTools({ plan: 'child-' + (n % 700), parent: 'all', calls: [{ name: 'search' }] });
  await Promise.all(Array.from({ length: 700 }, (_, n) => check(n)));
  console.log('ready');
  for (let n = 0; going; n++) await check(n);
  await engine.close();`;

for (const { name, skip, newLocation } of DURABLE_STORES) {
  describe(`a backup of ${name}`, { skip }, () => {
    it('is one moment of a store that another process writes to without pause, and restores', async (test) => {
      const store = await newLocation();
      const writer = startChild(BUSY, { store });
      test.after(() => writer.child.kill());
      await writer.firstLine;
      const file = newFile();
      succeeded(await backUpStore(store, file));
      writer.child.stdin.end();
      expect((await writer.ended).status).to.equal(0);
      expect(readdirSync(dirname(file))).to.deep.equal(['backup.db']);
      expect(statSync(file).mode & 0o777).to.equal(0o600);

      const restored = await newLocation();
      succeeded(await copyStore(file, restored));
      const engine = closing(test, openHoldpoint({ policy: null, store: restored, env: {} }));
      const [parent, ...children] = await collect(engine.plans.list());
      expect(children).to.have.length(700);
      expect(children.reduce((sum, { tool_calls }) => sum + tool_calls, 0)).to.equal(parent.tool_calls);
      succeeded(await engine.checkTools({ plan: 'child-0', calls: [{ name: 'search' }] }));
      expect(await engine.audit.verify()).to.include({ ok: true, entries: parent.tool_calls + 1 });
    });

    it('gives a name to only one of two backups that want it', async (test) => {
      const [store, file] = [await withOnePlan(test, await newLocation()), newFile()];
      const outcomes = await Promise.all([backUpStore(store, file), backUpStore(store, file)]);
      expect(outcomes.map(({ ok }) => ok)).to.have.members([true, false]);
      expect(readdirSync(dirname(file))).to.deep.equal(['backup.db']);
    });

    it('leaves nothing when it is interrupted', async (test) => {
      const [store, file] = [await withOnePlan(test, await newLocation()), newFile()];
      await rejects(backUpStore(store, file, AbortSignal.abort()), /aborted/);
      expect(readdirSync(dirname(file))).to.deep.equal([]);
    });
  });
}

it('backs up an older SQLite store without migrating it', async (test) => {
  const [store, file] = [join(scratchFolder(), 'state.db'), newFile()];
  copyFileSync(join(FORMAT_1, 'state.db'), store);
  succeeded(await backUpStore(store, file));
  expect(readFileSync(store).equals(readFileSync(join(FORMAT_1, 'state.db')))).to.equal(true);
  // SQLite's header has the user_version at byte 60.
  expect(readFileSync(file).readUInt32BE(60)).to.equal(1);
  const verdict = await verifyAudit(await open(test, file));
  expect(verdict).to.deep.equal(await verifyAudit(await open(test, store)));
  expect(verdict.entries).to.be.above(0);
});

it('leaves nothing of a backup of a damaged or empty SQLite file', async () => {
  const whole = readFileSync(join(FORMAT_1, 'state.db'));
  for (const content of [whole.fill(7, whole.length / 2), '']) {
    const [store, file] = [join(scratchFolder(), 'state.db'), newFile()];
    writeFileSync(store, content);
    await rejects(backUpStore(store, file), { code: 'store_unavailable' });
    expect(readdirSync(dirname(file))).to.deep.equal([]);
  }
});

describe('a backup from PostgreSQL', { skip: WITHOUT_POSTGRES }, () => {
  it('starts again when its connection drops', async (test) => {
    const proxy = closing(test, await startProxy(await withOnePlan(test, await newPostgresLocation())));
    proxy.failAt('holdpoint_audit', 'lose answer');
    const file = newFile();
    succeeded(await backUpStore(proxy.location, file));
    expect([proxy.mishaps, await count(await open(test, file), 'a')]).to.deep.equal([1, [2]]);
  });

  it('names pg_dump for an older format, and does not migrate it', async () => {
    const store = await newPostgresLocation();
    await sql(store, readFileSync(join(FORMAT_1, 'postgres.sql'), 'utf8'));
    await rejects(backUpStore(store, newFile()), /pg_dump/);
    expect(await sql(store, 'SELECT version FROM holdpoint_format')).to.deep.equal([{ version: 1 }]);
  });
});
