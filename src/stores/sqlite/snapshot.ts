import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';
import { NOT_A_STORE, SqliteDatabase, whenFree } from './database.js';
import { formatOf } from './store.js';

/** Writes the store, in whatever format it has, into the empty file `to`. */
export async function snapshotSqlite(path: string, to: string): Promise<void> {
  const database = await whenFree(path, () => new SqliteDatabase(path));
  try {
    if ((await database.whenFree(() => formatOf(database))) === 0)
      throw new StoreUnavailableError(`${path} holds no store. ${NOT_A_STORE}`);
    // One read transaction, which holds up no writer. SQLite's own backup starts again after each write.
    await database
      .whenFree(() => database.all(['VACUUM INTO ?', to]))
      .catch((error: Error) => {
        throw new StoreUnavailableError(
          `The store ${path} was not backed up: ${describeError(error.cause)}. Check the backup's disk and its free space, and then the store.`,
          { cause: error },
        );
      });
  } finally {
    database.close();
  }
}
