// The thread behind `Writer`. It says when it is ready, and answers each batch with whether it is committed.
import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';
import type { Batch } from '../durable.js';
import { fileAt, setUp, type StoreFile } from './connect.js';
import { writesOn } from './writes.js';

const { path, inode } = workerData as StoreFile;
if (fileAt(path).inode !== inode) throw new Error('The store was replaced while it was open.');
const database = new Database(path, { timeout: 0, fileMustExist: true });
setUp(database);
const write = writesOn(database);
// It changes with every commit but this connection's own.
const version = database.prepare('PRAGMA data_version').pluck();
let lastVersion: unknown;

const commitIfAlone = database.transaction((batch: Batch) => {
  const before = lastVersion;
  lastVersion = version.get();
  if (lastVersion !== before) return false;
  write(batch);
  return true;
});

function tryToCommit(batch: Batch): boolean {
  try {
    return commitIfAlone.immediate(batch);
  } catch {
    // Nothing was kept. The main thread tries for itself, and then waits for the lock or names the fault.
    return false;
  }
}

parentPort?.on('message', (batch: Batch | null) => {
  if (batch) return parentPort?.postMessage(tryToCommit(batch));
  database.close();
  parentPort?.close();
});
parentPort?.postMessage(true);
