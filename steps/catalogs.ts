import { type DataTable, Given, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { dollars, type Money } from '../src/core/money.js';
import { model, write } from './policy-files.js';

// A column that a table leaves out is undefined, and so is left out of the catalog.
const flag = (cell?: string) => cell && cell === 'yes';
const number = (cell?: string, exponent = '') => cell && Number(cell.replace(/[$,]/g, '') + exponent);

Given('the catalog {string} lists:', (name: string, table: DataTable) => {
  const entries = table.hashes().map((row) => [
    row.model,
    {
      supports_function_calling: flag(row['tool calling']),
      supports_vision: flag(row.vision),
      max_input_tokens: number(row.window),
      input_cost_per_token: number(row['input price'], 'e-6'),
      output_cost_per_token: number(row['output price'], 'e-6'),
    },
  ]);
  write(name, JSON.stringify(Object.fromEntries(entries)));
});

Given('the catalog {string} lists these offers:', (name: string, table: DataTable) => {
  const vendors = {};
  for (const row of table.hashes()) {
    (vendors[row.vendor] ??= { models: {} }).models[row.model] = {
      modalities: { input: flag(row.vision) ? ['text', 'image'] : ['text'] },
      limit: { context: number(row.window) },
      cost: { input: number(row['input price']), output: number(row['output price']) },
    };
  }
  write(name, JSON.stringify(vendors));
});

function inWords(fact?: boolean | number | Money): string {
  if (fact === undefined) return 'unknown';
  if (typeof fact === 'boolean') return fact ? 'yes' : 'no';
  return typeof fact === 'number' ? fact.toLocaleString('en') : `$${dollars(fact)}`;
}

Then('this is known of {string}:', (name: string, table: DataTable) => {
  const { tool_calling, vision, context_tokens, price } = model(name);
  const known = {
    'tool calling': inWords(tool_calling),
    vision: inWords(vision),
    window: inWords(context_tokens),
    'input price': inWords(price.input),
    'output price': inWords(price.output),
  };
  expect(known).to.include(table.hashes()[0]);
});
