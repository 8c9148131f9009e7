import { changePolicy, stated } from '../policy-change.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { headedRows, namedValues, nestedValues } from '../tables.js';

function changeGate(scenario: Scenario, gate: string, change: object): void {
  changePolicy(scenario, { gates: { [gate]: change } });
}

function declareInputs(scenario: Scenario, gate: string, table: Table): void {
  const sections = new Map<string, object>();
  for (const { from = '', name = '', ...field } of headedRows(table, ['from', 'name', 'type'], ['default']))
    sections.set(from, { ...sections.get(from), [name]: field });
  changeGate(scenario, gate, Object.fromEntries(sections));
}

function setRules(scenario: Scenario, gate: string, table: Table): void {
  const rows = headedRows(table, ['code', 'require'], ['when', 'points at', 'message']);
  changeGate(scenario, gate, {
    rules: rows.map(({ 'points at': selector, ...rule }) => stated({ ...rule, selector })),
  });
}

const INPUTS = `
| from | name | type | default |
| settings | live | bool | |
| request | images | int | 0 |`;

const RULES = `
| code | when | require | points at | message |
| too_many_images | settings.live | request.images <= 10 | images | Ten images at most. |`;

export const policyGateSteps: StepGroup = ({ Given, step }) => {
  Given('the {holdpoint-string} gate reads these inputs:', step('nightly', INPUTS, declareInputs));
  Given('the {holdpoint-string} gate has these rules:', step('nightly', RULES, setRules));
  Given(
    'the {holdpoint-string} gate sums up:',
    step('nightly', '| most_images | request.images |', (scenario, gate: string, table: Table) =>
      changeGate(scenario, gate, { summary: Object.fromEntries(namedValues(table)) }),
    ),
  );
  Given(
    'the {holdpoint-string} gate grants:',
    step('nightly', '| call_caps.image | request.images |', (scenario, gate: string, table: Table) =>
      changeGate(scenario, gate, { grants: nestedValues(table, (cell) => cell) }),
    ),
  );
};
