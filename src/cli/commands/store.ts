import { nonEmpty } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { accepted, cannotWrite, outage } from '../failure.js';
import { counted } from '../layout.js';
import type { Result } from '../result.js';
import { storeLocation } from '../engine.js';
import { untilStopped } from '../signals.js';
import { addPrune } from './store-prune.js';

async function copy(cli: Cli, { to }: { to: string }): Promise<Result> {
  const { copyStore } = await import('../../stores/copy.js');
  const copied = accepted(await copyStore(await storeLocation(cli), await storeLocation(cli, to)));
  const records = counted(copied.records, 'record');
  const entries = counted(copied.audit_entries, 'audit entry', 'audit entries');
  return { json: copied, text: [`Copied ${records} and ${entries}. The target matches the source.`] };
}

async function backup(cli: Cli, { to }: { to: string }): Promise<Result> {
  const { backUpStore } = await import('../../stores/backup.js');
  const [from, file] = [await storeLocation(cli), await storeLocation(cli, to)];
  const interrupt = new AbortController();
  // A signal is caught, so that the unfinished file is removed.
  const outcome = await untilStopped(
    (stopped) => {
      void stopped.then(() => interrupt.abort());
      return backUpStore(from, file, interrupt.signal);
    },
    () => undefined,
  ).catch((error: unknown) => {
    if (interrupt.signal.aborted)
      throw outage('write_failed', `The backup was interrupted, so ${to} was not made.`);
    throw error instanceof Error && 'syscall' in error ? cannotWrite(to, error) : error;
  });
  const made = accepted(outcome);
  return { json: made, text: [`Backed the store up to ${made.file}: ${counted(made.bytes, 'byte')}.`] };
}

export const addStore: AddCommand = (program, action) => {
  const store = program.command('store').description('back up, move or prune a store');
  store
    .command('backup')
    .description('write one moment of --store to a new file, while it is in use')
    .requiredOption('--to <file>', 'the SQLite file to make', nonEmpty)
    .action(action(backup));
  store
    .command('copy')
    .description('copy everything in --store into an empty store, all or nothing')
    .requiredOption('--to <location>', 'a SQLite path or a postgres:// URL', nonEmpty)
    .action(action(copy));
  addPrune(store, action);
};
