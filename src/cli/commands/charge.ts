import type { ChargeView } from '../../engine/calls/charges.js';
import { collect } from '../../engine/collect.js';
import { nonEmpty } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { EXISTING_STORE, withEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { listing } from '../layout.js';
import type { Result } from '../result.js';

async function list(cli: Cli): Promise<Result> {
  const found: ChargeView[] = await withEngine(cli, EXISTING_STORE, ({ charges }) => collect(charges.list()));
  const rows = found.map(({ hold_id, at, plan, model, cost }) => [hold_id, at, plan, model, `$${cost}`]);
  return {
    json: found,
    text: listing(['HOLD ID', 'ADMITTED', 'PLAN', 'MODEL', 'COST'], rows, 'No charge is an estimate.'),
  };
}

async function correct(
  cli: Cli,
  id: string,
  { cost, reason }: { cost: string; reason: string },
): Promise<Result> {
  const charge = accepted(
    await withEngine(cli, { policy: true, makesStore: false }, ({ charges }) =>
      charges.correct(id, { cost, reason }),
    ),
  );
  return { json: charge, text: [`The charge ${id} of the plan "${charge.plan}" is now $${charge.cost}.`] };
}

export const addCharge: AddCommand = (program, action) => {
  const charge = program.command('charge').description('see and correct estimated charges');
  charge
    .command('list')
    .description('list the charges that are estimates, oldest first')
    .action(action(list));
  charge
    .command('correct')
    .description('set an estimated charge to the real one')
    .argument('<hold-id>', "the call's hold id")
    .requiredOption('--cost <dollars>', 'what the provider billed, such as 0.12', nonEmpty)
    .requiredOption('--reason <text>', 'why, for the audit trail', nonEmpty)
    .action(action(correct));
};
