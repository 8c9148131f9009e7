import { hasDone, record } from '../actions.js';
import { earlier } from '../expect.js';
import { readDollars } from '../parameters.js';
import { type Scenario, scenarioState } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { countIn, guardrailsIn, headedRows, nestedValues } from '../tables.js';
import { LOAD } from './plans.js';

/** The parts that the next load takes. */
const state = scenarioState<{ metadata?: object }>(() => ({}));

function setPart(scenario: Scenario, part: string, value: unknown): void {
  state(scenario).metadata = { ...state(scenario).metadata, [part]: value };
}

async function load(scenario: Scenario, plan: string): Promise<void> {
  const metadata = earlier(state(scenario).metadata, 'Given metadata with these guardrails:');
  state(scenario).metadata = undefined;
  record(scenario, LOAD, await scenario.driver.plans.load(plan, metadata));
}

/** No column is required, since a scenario may be about an entry that lacks one. */
function entriesIn(table: Table): object[] {
  return headedRows(table, [], ['timestamp', 'event type', 'guard name', 'result', 'reason']).map((row) =>
    Object.fromEntries(Object.entries(row).map(([column, cell]) => [column.replace(' ', '_'), cell])),
  );
}

export const planMetadataSteps: StepGroup = ({ Given, When, step }) => {
  Given(
    'metadata with these guardrails:',
    step('| max_steps | 10 |', (scenario, table: Table) =>
      setPart(scenario, 'guardrails', guardrailsIn(table)),
    ),
  );
  Given(
    'metadata with these counters:',
    step('| steps | 4 |\n| spent | $1.25 |', (scenario, table: Table) => {
      const counters = nestedValues(table, (cell, name) => (name === 'spent' ? readDollars : countIn)(cell));
      setPart(scenario, 'counters', counters);
    }),
  );
  Given(
    'metadata with this audit trail:',
    step(
      '| timestamp | event_type | result | reason |\n| 2026-03-01T09:00:00Z | step | allowed | 1 of 10 |',
      (scenario, table: Table) => setPart(scenario, 'audit_trail', { entries: entriesIn(table) }),
    ),
  );
  Given(
    'metadata with an empty audit trail',
    step((scenario) => setPart(scenario, 'audit_trail', { entries: [] })),
  );
  Given(
    'the metadata leaves {holdpoint-string} blank',
    step('guardrails', (scenario, part: string) => setPart(scenario, part, null)),
  );
  Given('the metadata sets {holdpoint-string} to {holdpoint-value}', step('guardrails', '"strict"', setPart));
  Given('the metadata was loaded into the plan {holdpoint-string}', step('monday', hasDone(LOAD, load)));
  When('the metadata is loaded into the plan {holdpoint-string}', step('monday', load));
};
