import { collect } from '../../engine/collect.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, withEngine } from '../engine.js';
import { listing } from '../layout.js';
import type { Result } from '../result.js';

async function list(cli: Cli): Promise<Result> {
  const found = await withEngine(cli, EXISTING_STORE, ({ audit }) => collect(audit.refusals()));
  const rows = found.map(({ key, code, count, at, reason }) => [key, code, count, at, reason]);
  const none = 'No refusal was left out of the audit trail.';
  return { json: found, text: listing(['KEY', 'CODE', 'COUNT', 'LATEST', 'REASON'], rows, none) };
}

export const addRefusals: AddCommand = (audit, action) => {
  audit
    .command('refusals')
    .description('count the refused calls that were too many for the trail, by key and code')
    .action(action(list));
};
