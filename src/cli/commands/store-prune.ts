import { resolve } from 'node:path';
import type { PruneReport } from '../../modules/retention/prune.js';
import { nonEmpty } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, storeLocation, withEngine } from '../engine.js';
import { accepted, badInput, outage } from '../failure.js';
import { table } from '../layout.js';
import { EXIT, type Result } from '../result.js';

interface PruneFlags {
  readonly before: string;
  readonly archive?: string;
  readonly dryRun?: boolean;
}

function describe(report: PruneReport): string[] {
  const rows = [
    ['Audit entries', report.audit_entries],
    ['Plans of single calls', report.plans],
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

async function prune(cli: Cli, { before, archive, dryRun }: PruneFlags): Promise<Result> {
  const { storeExists } = await import('../../stores/open.js');
  const { ArchiveError } = await import('../../modules/retention/archive.js');
  const location = await storeLocation(cli);
  if (location === 'memory' || !(await storeExists(location)))
    throw badInput('There is no store to prune. Check --store.');
  const options = { before, archive: archive && resolve(cli.cwd, archive), dry_run: dryRun };
  const report = accepted(
    await withEngine(cli, EXISTING_STORE, (engine) => engine.prune(options)).catch((error: unknown) => {
      throw error instanceof ArchiveError ? outage(error.code, error.message) : error;
    }),
  );
  return { status: report.broken.length > 0 ? EXIT.refused : EXIT.ok, json: report, text: describe(report) };
}

export const addPrune: AddCommand = (store, action) => {
  store
    .command('prune')
    .description('remove finished, old history from --store, while it is in use')
    .requiredOption('--before <when>', 'an age such as 90d, a day in UTC, or a time with its zone', nonEmpty)
    .option('--archive <file>', 'first append what is removed to this file, as JSON Lines', nonEmpty)
    .option('--dry-run', 'only count what would be removed')
    .action(action(prune));
};
