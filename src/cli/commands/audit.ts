import type { AuditHead } from '../../engine/audit/verify.js';
import { collect } from '../../engine/collect.js';
import type { TimeRange } from '../../engine/time-range.js';
import { nonEmpty, withTimeRange } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, withEngine } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { readData } from '../input.js';
import { counted } from '../layout.js';
import { write } from '../output.js';
import { EXIT, type Result } from '../result.js';
import { addRefusals } from './audit-refusals.js';

interface VerifyOptions {
  readonly heads?: string;
  readonly plan?: string;
  readonly head?: string;
}

async function keptHeads(cli: Cli, { heads, plan, head }: VerifyOptions): Promise<AuditHead[]> {
  if ((plan === undefined) !== (head === undefined))
    throw badInput('--plan and --head go together: a head belongs to one plan.');
  const { checkHeads } = await import('../../engine/audit/verify.js');
  const inFile =
    heads === undefined ? [] : accepted(checkHeads(await readData(cli, heads, 'metadata_bytes')));
  return [...inFile, ...(head === undefined ? [] : accepted(checkHeads([{ plan, head }])))];
}

async function verify(cli: Cli, options: VerifyOptions): Promise<Result> {
  const heads = await keptHeads(cli, options);
  const verdict = await withEngine(cli, EXISTING_STORE, ({ audit }) => audit.verify(heads));
  const entries = counted(verdict.entries, 'entry', 'entries');
  const faults = verdict.faults.map(({ plan, message }) => `Plan "${plan}": ${message}`);
  const whole =
    verdict.entries > 0 || verdict.pruned
      ? `The audit chain is whole: ${entries}.`
      : 'This store has no audit entries. Is --store right?';
  const text = verdict.ok ? [whole] : [...faults, `The audit chain is broken. It has ${entries}.`];
  if (verdict.pruned)
    text.push(`Not checked: ${counted(verdict.pruned, 'entry', 'entries')} removed before a checkpoint.`);
  return { status: verdict.ok ? EXIT.ok : EXIT.refused, json: verdict, text };
}

const CHUNK_CHARACTERS = 64 * 1024;

async function exportLines(cli: Cli, { plan, since, until }: TimeRange & { plan?: string }): Promise<Result> {
  const { boundsOf, timeRangeSchema } = await import('../../engine/time-range.js');
  const { checkInput } = await import('../../core/input.js');
  accepted(boundsOf(accepted(checkInput('The range', timeRangeSchema, { since, until })), Date.now()));
  return withEngine(cli, EXISTING_STORE, async ({ audit, plans }) => {
    if (plan !== undefined) accepted(await plans.show(plan));
    let lines = '';
    for await (const entry of audit.export(plan, { since, until })) {
      lines += `${JSON.stringify(entry)}\n`;
      if (lines.length < CHUNK_CHARACTERS) continue;
      await write(cli.stdout, lines);
      if (!cli.stdout.writable) return {};
      lines = '';
    }
    await write(cli.stdout, lines);
    return {};
  });
}

export const addAudit: AddCommand = (program, action) => {
  const audit = program.command('audit').description('verify and export the record of every decision');
  audit
    .command('verify')
    .description('find any entry that was edited, removed or reordered')
    .option('--heads <file>', 'also check the heads that "audit heads" printed earlier', nonEmpty)
    .option('--plan <id>', 'the plan that --head belongs to', nonEmpty)
    .option('--head <hash>', "a hash that must still be in that plan's chain", nonEmpty)
    .action(action(verify));
  audit
    .command('heads')
    .description("print the end of each plan's chain as JSON, to keep elsewhere")
    .action(
      action(async (cli) => ({
        json: await withEngine(cli, EXISTING_STORE, (engine) => collect(engine.audit.heads())),
      })),
    );
  withTimeRange(audit.command('export'))
    .description('print every entry that the store has, as JSON Lines')
    .option('--plan <id>', "only this plan's", nonEmpty)
    .action(action(exportLines));
  addRefusals(audit, action);
};
