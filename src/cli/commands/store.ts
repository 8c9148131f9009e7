import { resolve } from 'node:path';
import type { PruneReport } from '../../modules/retention/prune.js';
import type { Cli, CliCommand } from '../cli.js';
import { accepted, badInput, cannotWrite, outage } from '../failure.js';
import { counted, table } from '../layout.js';
import { EXIT, type Result } from '../result.js';
import { openEngine, storeLocation } from '../engine.js';
import { whenStopped } from '../signals.js';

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
  void whenStopped(cli).then(() => interrupt.abort());
  const outcome = await backUpStore(from, file, interrupt.signal).catch((error: unknown) => {
    if (interrupt.signal.aborted)
      throw outage('write_failed', `The backup was interrupted, so ${to} was not made.`);
    throw error instanceof Error && 'syscall' in error ? cannotWrite(to, error) : error;
  });
  const made = accepted(outcome);
  return { json: made, text: [`Backed the store up to ${made.file}: ${counted(made.bytes, 'byte')}.`] };
}

function describePruning(report: PruneReport): string[] {
  const rows = [
    ['Audit entries', report.audit_entries],
    ['Plans of calls that named none', report.plans],
    ["Charges, into their days' totals", report.charges],
    ['Approvals', report.approvals],
    ["Completed tasks' prompts and results", report.tasks],
    ["Budgets' past accounts", report.accounts],
  ];
  return [
    `${report.dry_run ? 'A dry run. This would be removed' : 'Removed'}, from before ${report.before}:`,
    ...table(rows, '  '),
    ...report.broken.map(
      (plan) =>
        `The chain of the plan "${plan}" is broken, and was kept from there on. Run "holdpoint audit verify".`,
    ),
  ];
}

async function prune(
  cli: Cli,
  { before, archive, dryRun }: { before: string; archive?: string; dryRun?: boolean },
): Promise<Result> {
  const { storeExists } = await import('../../stores/open.js');
  const location = await storeLocation(cli);
  if (location === 'memory' || !(await storeExists(location)))
    throw badInput('There is no store to prune. Check --store.');
  const options = { before, archive: archive && resolve(cli.cwd, archive), dry_run: dryRun };
  const report = accepted(await (await openEngine(cli)).prune(options));
  return {
    status: report.broken.length > 0 ? EXIT.refused : EXIT.ok,
    json: report,
    text: describePruning(report),
  };
}

export const store: CliCommand = {
  description: 'back up, move or prune a store',
  commands: {
    backup: {
      description: 'write one moment of --store to a new file, while it is in use',
      params: { '--to <file>': { help: 'the SQLite file to make', required: true } },
      run: backup,
    },
    copy: {
      description: 'copy everything in --store into an empty store, all or nothing',
      params: { '--to <location>': { help: 'a SQLite path or a postgres:// URL', required: true } },
      run: copy,
    },
    prune: {
      description: 'remove finished, old history from --store, while it is in use',
      params: {
        '--before <when>': {
          help: 'an age such as 90d, a day in UTC, or a time with its zone',
          required: true,
        },
        '--archive <file>': 'first append what is removed to this file, as JSON Lines',
        '--dry-run': 'only count what would be removed',
      },
      run: prune,
    },
  },
};
