import { coerce } from '../../core/gates/inputs.js';
import { readDollars } from '../parameters.js';
import { changePolicy, expectKept, expectListed, stated } from '../policy-change.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { countIn, headedRows } from '../tables.js';
import { valueAt } from '../value-at.js';

const FLAGS = ['tool calling', 'reasoning', 'vision', 'trains on data'];
const FACTS = [...FLAGS, 'window', 'longest output', 'input price', 'output price', 'provider', 'id'];

function changeModel(scenario: Scenario, name: string, facts: object): void {
  changePolicy(scenario, { models: { [name]: facts } });
  expectKept(scenario, scenario.policy.policy.models.find(name) !== undefined);
}

function changeListedModel(scenario: Scenario, name: string, facts: object): void {
  expectListed(scenario, name);
  changeModel(scenario, name, facts);
}

function flagIn(cell: string): unknown {
  const flag = coerce(cell, 'bool');
  return typeof flag === 'boolean' ? flag : cell;
}

/** An empty cell leaves a fact as it is, and "unknown" takes it out of the policy. */
function describeModels(scenario: Scenario, table: Table): void {
  for (const row of headedRows(table, ['model'], FACTS)) {
    const fact = (column: string, read: (cell: string) => unknown): unknown => {
      const cell = row[column];
      return cell?.toLowerCase() === 'unknown' ? null : cell && read(cell);
    };
    const facts = stated({
      ...Object.fromEntries(FLAGS.map((flag) => [flag.replaceAll(' ', '_'), fact(flag, flagIn)])),
      context_tokens: fact('window', countIn),
      max_output_tokens: fact('longest output', countIn),
      price: stated({ input: fact('input price', readDollars), output: fact('output price', readDollars) }),
      provider: fact('provider', String),
      id: fact('id', String),
    });
    changeModel(scenario, row.model ?? '', facts);
  }
}

const MODELS = `
| model | tool calling | reasoning | vision | window | longest output | input price | output price | trains on data | provider | id |
| atlas | yes | no | unknown | 128,000 | 16,000 | $3 | $15 | no | | gpt-4o |`;

export const policyModelSteps: StepGroup = ({ Given, step }) => {
  Given(
    'the provider {holdpoint-string} speaks the {holdpoint-string} API',
    step('bazaar', 'openai', (scenario, name: string, api: string) =>
      changePolicy(scenario, { providers: { [name]: { api: api.toLowerCase() } } }),
    ),
  );
  Given('these models:', step(MODELS, describeModels));
  Given(
    '{holdpoint-string} (now )costs {holdpoint-money} in and {holdpoint-money} out per million tokens',
    step('sage', '$30', '$150', (scenario, name: string, input: string, output: string) =>
      changeListedModel(scenario, name, { price: { input, output } }),
    ),
  );
  Given(
    '{holdpoint-string} (now )costs {holdpoint-money} in and {holdpoint-money} out per million tokens for requests above {holdpoint-count} tokens',
    step(
      'sage',
      '$60',
      '$200',
      '100,000',
      (scenario, name: string, input: string, output: string, above_tokens: number) => {
        const tiers = valueAt(scenario.policy.source.document, ['models', name, 'price', 'tiers']);
        const others = (Array.isArray(tiers) ? (tiers as unknown[]) : []).filter(
          (tier) => valueAt(tier, ['above_tokens']) !== above_tokens,
        );
        changeListedModel(scenario, name, { price: { tiers: [...others, { above_tokens, input, output }] } });
      },
    ),
  );
  Given(
    '{holdpoint-string} (now )trains on the data that it is sent',
    step('wren', (scenario, name: string) => changeListedModel(scenario, name, { trains_on_data: true })),
  );
  Given(
    'the model {holdpoint-string} is removed from the policy',
    step('wren', (scenario, name: string) => {
      expectListed(scenario, name);
      changePolicy(scenario, { models: { [name]: null } });
    }),
  );
};
