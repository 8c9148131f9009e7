import { nonEmpty } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { accepted } from '../failure.js';
import { counted } from '../layout.js';
import type { Result } from '../result.js';
import { storeLocation } from '../engine.js';

async function copy(cli: Cli, { to }: { to: string }): Promise<Result> {
  const { copyStore } = await import('../../stores/copy.js');
  const copied = accepted(await copyStore(await storeLocation(cli), await storeLocation(cli, to)));
  const records = counted(copied.records, 'record');
  const entries = counted(copied.audit_entries, 'audit entry', 'audit entries');
  return { json: copied, text: [`Copied ${records} and ${entries}. The target matches the source.`] };
}

export const addStore: AddCommand = (program, action) => {
  program
    .command('store')
    .description('move a store')
    .command('copy')
    .description('copy everything in --store into an empty store, all or nothing')
    .requiredOption('--to <location>', 'a SQLite path or a postgres:// URL', nonEmpty)
    .action(action(copy));
};
