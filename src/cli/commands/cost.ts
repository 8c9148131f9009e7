import { nonEmpty } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { ASKS_POLICY, withEngine } from '../engine.js';
import { accepted } from '../failure.js';
import { readData } from '../input.js';
import type { Result } from '../result.js';

async function price(cli: Cli, options: { model: string; usage: string }): Promise<Result> {
  const usage = await readData(cli, options.usage, 'file_bytes');
  const cost = accepted(await withEngine(cli, ASKS_POLICY, (engine) => engine.cost(options.model, usage)));
  return { json: { cost }, text: [`$${cost}`] };
}

export const addCost: AddCommand = (program, action) => {
  program
    .command('cost')
    .description("price a provider's usage object exactly")
    .requiredOption('--model <name>', 'a model of the policy or a catalog', nonEmpty)
    .requiredOption('--usage <file>', 'the usage object, or a whole reply; - reads standard input', nonEmpty)
    .action(action(price));
};
