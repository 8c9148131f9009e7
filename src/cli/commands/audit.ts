import { isOwnTrail } from '../../core/audit/own-trails.js';
import type { AuditHead } from '../../engine/audit/verify.js';
import { collect } from '../../engine/collect.js';
import type { TimeRange } from '../../engine/time-range.js';
import { TIME_RANGE } from '../arguments.js';
import type { Cli, CliCommand } from '../cli.js';
import { openEngine } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { readData } from '../input.js';
import { counted, listed } from '../layout.js';
import { write } from '../output.js';
import { EXIT, type Result } from '../result.js';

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
  const verdict = await (await openEngine(cli)).audit.verify(heads);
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

async function exportLines(cli: Cli, { plan, ...range }: TimeRange & { plan?: string }): Promise<Result> {
  const { timeRangeSchema, boundsOf } = await import('../../engine/time-range.js');
  const { checkInput } = await import('../../core/input.js');
  accepted(boundsOf(accepted(checkInput('The range', timeRangeSchema, range)), Date.now()));
  const { audit, plans } = await openEngine(cli);
  if (plan !== undefined && !isOwnTrail(plan)) accepted(await plans.show(plan));
  let lines = '';
  for await (const entry of audit.export(plan, range)) {
    lines += `${JSON.stringify(entry)}\n`;
    if (lines.length < CHUNK_CHARACTERS) continue;
    await write(cli.stdout, lines);
    if (!cli.stdout.writable) return {};
    lines = '';
  }
  await write(cli.stdout, lines);
  return {};
}

export const audit: CliCommand = {
  description: 'verify and export the record of every decision',
  commands: {
    verify: {
      description: 'find any entry that was edited, removed or reordered',
      params: {
        '--heads <file>': 'also check the heads that "audit heads" printed earlier',
        '--plan <id>': 'the plan that --head belongs to',
        '--head <hash>': "a hash that must still be in that plan's chain",
      },
      run: verify,
    },
    heads: {
      description: "print the end of each plan's chain as JSON, to keep elsewhere",
      run: async (cli) => ({ json: await collect((await openEngine(cli)).audit.heads()) }),
    },
    export: {
      description: 'print every entry that the store has, as JSON Lines',
      params: { ...TIME_RANGE, '--plan <id>': "only this plan's" },
      run: exportLines,
    },
    refusals: {
      description: 'count the refused calls that were too many for the trail, by key and code',
      run: async (cli) =>
        listed((await openEngine(cli)).audit.refusals(), 'No refusal was left out of the audit trail.', {
          KEY: ({ key }) => key,
          CODE: ({ code }) => code,
          COUNT: ({ count }) => count,
          LATEST: ({ at }) => at,
          REASON: ({ reason }) => reason,
        }),
    },
  },
};
