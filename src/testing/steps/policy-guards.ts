import { changePolicy } from '../policy-change.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { guardrailsIn, headedRows } from '../tables.js';
import { valueAt } from '../value-at.js';

const changeGuards = (scenario: Scenario, guards: object): void => changePolicy(scenario, { guards });

export const policyGuardSteps: StepGroup = ({ Given, step }) => {
  Given(
    'a model needs consent above {holdpoint-money} per million input tokens',
    step('$20', (scenario, input_above: string) => changeGuards(scenario, { cost: { input_above } })),
  );
  Given(
    'a model needs consent above {holdpoint-money} per million output tokens',
    step('$100', (scenario, output_above: string) => changeGuards(scenario, { cost: { output_above } })),
  );
  Given(
    'a model named like {holdpoint-string} counts as training on the data',
    step('*-contributor', (scenario, pattern: string) => {
      const at = ['guards', 'data_policy', 'model_patterns'];
      const others = (valueAt(scenario.policy.source.document, at) ?? []) as string[];
      changeGuards(scenario, { data_policy: { model_patterns: [...others, pattern] } });
    }),
  );
  Given(
    'the warning about training is labelled {holdpoint-string}',
    step('CONTRIBUTOR TIER', (scenario, label: string) => changeGuards(scenario, { data_policy: { label } })),
  );
  Given(
    'these custom guards:',
    step(
      '| name | when | message |\n| resellers | pick.provider == "bazaar" | Outside our contract. |',
      (scenario, table: Table) =>
        changeGuards(scenario, { custom: headedRows(table, ['name', 'when'], ['message']) }),
    ),
  );
  Given(
    'every plan has these guardrails:',
    step('| max_steps | 50 |\n| max_cost | $5.00 |', (scenario, table: Table) =>
      changePolicy(scenario, { guardrails: guardrailsIn(table) }),
    ),
  );
};
