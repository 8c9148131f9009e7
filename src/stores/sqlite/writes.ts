import type Database from 'better-sqlite3';
import type { Batch } from '../durable.js';

/** Gives a function that writes a batch, inside the caller's transaction. */
export function writesOn(database: Database.Database): (batch: Batch) => void {
  const remove = database.prepare('DELETE FROM records WHERE kind = ? AND id = ?');
  // Setting a column of an index dirties that index's page, even when the value is the same.
  const updateInPlace = database.prepare(
    'UPDATE records SET body = ? WHERE kind = ? AND id = ? AND +shelf IS ? AND +rank IS ?',
  );
  const upsert = database.prepare(
    `INSERT INTO records (kind, id, body, shelf, rank) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET body = excluded.body, shelf = excluded.shelf, rank = excluded.rank`,
  );
  const append = database.prepare(
    'INSERT INTO audit (plan, seq, origin, entry, hash) VALUES (?, ?, ?, ?, ?)',
  );

  return ({ rows, links }) => {
    for (const { kind, id, body, shelf, rank } of rows) {
      if (body === null) remove.run(kind, id);
      else if (updateInPlace.run(body, kind, id, shelf, rank).changes === 0)
        upsert.run(kind, id, body, shelf, rank);
    }
    for (const { plan, seq, origin, entry, hash } of links) append.run(plan, seq, origin, entry, hash);
  };
}
