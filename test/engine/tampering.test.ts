import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { it } from 'node:test';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { openHoldpoint } from '../../src/index.js';
import { closing, scratchFolder } from '../support/scratch.js';

async function storeWithHistory(test, tools = ['a', 'b', 'c', 'd']) {
  const store = join(scratchFolder(), 'state.db');
  const engine = closing(test, openHoldpoint({ policy: null, store }));
  for (const name of tools) await engine.checkTools({ plan: 'p', calls: [{ name }] });
  const heads = [];
  for await (const head of engine.audit.heads()) heads.push(head);
  return { engine, heads, database: closing(test, new DatabaseSync(store)) };
}

const SWAP = (column) =>
  `UPDATE audit SET ${column} = 100 + 5 - ${column} WHERE ${column} IN (2, 3); UPDATE audit SET ${column} = ${column} - 100 WHERE ${column} > 100`;

const changes = {
  'an edited entry': [
    `UPDATE audit SET entry = replace(entry, 'allowed', 'denied') WHERE seq = 2`,
    'Entry 2 was edited',
  ],
  'an entry that cannot be read': [`UPDATE audit SET entry = '[0,' WHERE seq = 2`, 'Entry 2 was edited'],
  'an entry of an unknown form': [`UPDATE audit SET entry = '[99,[]]' WHERE seq = 2`, 'Entry 2 was edited'],
  'an entry hidden from the visible trail': [
    `UPDATE audit SET origin = 'load' WHERE seq = 2`,
    'Entry 2 was edited',
  ],
  'an entry moved out of a range of dates': [
    'UPDATE audit SET at = at - 1 WHERE seq = 2',
    'Entry 2 was edited',
  ],
  'a removed first entry': ['DELETE FROM audit WHERE seq = 1', 'Entry 1 is missing'],
  'a removed last entry': ['DELETE FROM audit WHERE seq = 4', 'Entry 4 and those after it are missing'],
  'two entries renumbered': [SWAP('seq'), 'Entry 2 was edited or moved'],
  'two entries swapped in the export': [SWAP('position'), 'Entry 3 was moved'],
  'an added entry': [
    `INSERT INTO audit SELECT 9, plan, 5, at, origin, entry, hash_bytes FROM audit WHERE seq = 4`,
    'beyond the end',
  ],
  'a last entry that is not the one that the plan records': [
    `UPDATE records SET data = json_object('id', id, 'trail', json_object('length', 4, 'head', 'other'))`,
    'does not end where',
  ],
  'a removed plan': ['DELETE FROM records', 'has been removed'],
};
for (const [name, [sql, message]] of Object.entries(changes)) {
  it(`finds ${name}`, async (test) => {
    const { engine, database } = await storeWithHistory(test);
    expect(await engine.audit.verify()).to.deep.equal({ ok: true, entries: 4, faults: [] });
    database.exec(sql);
    const { ok, faults } = await engine.audit.verify();
    expect([ok, faults.length]).to.deep.equal([false, 1]);
    expect(faults[0].message).to.contain(message);
  });
}

it('finds a loaded entry that was moved out of a range of dates', async (test) => {
  const { engine, database } = await storeWithHistory(test, []);
  const entries = [{ timestamp: '2026-03-01T10:00:00.25+01:00', event_type: 'step', result: 'allowed' }];
  await engine.plans.load('p', { audit_trail: { entries } });
  expect((await engine.audit.verify()).ok).to.equal(true);
  database.exec(`UPDATE audit SET at = at - 1 WHERE at = ${Date.UTC(2026, 2, 1, 9, 0, 0, 250)}`);
  expect((await engine.audit.verify()).faults[0].message).to.contain('Entry 2 was edited');
});

it('finds a chain that was rewritten or erased whole only with a head that was kept elsewhere', async (test) => {
  const { heads } = await storeWithHistory(test);
  for (const forgery of [['a', 'x', 'c', 'd'], []]) {
    const { engine } = await storeWithHistory(test, forgery);
    expect([(await engine.audit.verify()).ok, (await engine.audit.verify(heads)).ok]).to.deep.equal([
      true,
      false,
    ]);
  }
});

it('exports what anyone needs to work the hashes out again, as the manual describes', async (test) => {
  const { engine, heads } = await storeWithHistory(test);
  let previous = '0'.repeat(64);
  for await (const { plan, seq, origin, hash, ...entry } of engine.audit.export()) {
    previous = createHash('sha256')
      .update([previous, plan, seq, origin, JSON.stringify(entry)].join('\n'))
      .digest('hex');
    expect(hash).to.equal(previous);
  }
  expect(heads).to.deep.equal([{ plan: 'p', head: previous }]);
});

it('verifies the head of a parent that has no entry of its own', async () => {
  const engine = openHoldpoint({ policy: null, store: 'memory' });
  await engine.checkTools({ plan: 'child', parent: 'parent', calls: [{ name: 'a' }] });
  const heads = [];
  for await (const head of engine.audit.heads()) heads.push(head);
  expect([heads.length, (await engine.audit.verify(heads)).faults]).to.deep.equal([2, []]);
});

async function checkpointAt2(engine) {
  const [, { plan, seq, hash }] = await collect(engine.audit.export());
  return `INSERT INTO records VALUES ('audit_checkpoint', 'p', '${JSON.stringify({ id: plan, seq, hash })}')`;
}

it('verifies a chain from its checkpoint, and says how many entries are gone', async (test) => {
  const { engine, heads, database } = await storeWithHistory(test);
  database.exec(`${await checkpointAt2(engine)}; DELETE FROM audit WHERE seq <= 2`);
  expect(await engine.audit.verify(heads)).to.deep.equal({ ok: true, entries: 2, faults: [], pruned: 2 });
});

for (const [sql, message] of [
  ['DELETE FROM audit WHERE seq <= 3', 'Entry 3 is missing'],
  ['DELETE FROM audit WHERE seq = 1', "Entry 2 lies before the chain's checkpoint"],
  [
    `DELETE FROM audit WHERE seq <= 2; UPDATE records SET data = json_set(data, '$.hash', 'x') WHERE kind = 'audit_checkpoint'`,
    'Entry 3 was edited',
  ],
]) {
  it(`finds, in a chain with a checkpoint: ${message}`, async (test) => {
    const { engine, database } = await storeWithHistory(test);
    database.exec(`${await checkpointAt2(engine)}; ${sql}`);
    expect((await engine.audit.verify()).faults[0].message).to.contain(message);
  });
}
