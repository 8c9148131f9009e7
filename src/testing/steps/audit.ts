import type { ExportedEntry } from '../../engine/audit/verify.js';
import { collect } from '../../engine/collect.js';
import { agentOf } from '../agent.js';
import { expectSame, expectThat, succeeded } from '../expect.js';
import type { Scenario } from '../scenario.js';
import type { StepGroup, Table } from '../step.js';
import { expectRows, namedValues } from '../tables.js';
import { valueAt } from '../value-at.js';
import { planView } from './plans.js';

export async function historyOf(scenario: Scenario): Promise<ExportedEntry[]> {
  const { id } = await planView(scenario);
  return collect(scenario.driver.audit.export(id));
}

export const auditSteps: StepGroup = ({ Then, step }) => {
  Then(
    'the audit trail of {holdpoint-string} reads:',
    step(
      'monday',
      '| event_type | result |\n| preflight | allowed |',
      async (scenario, id: string, table: Table) => {
        const { entries } = succeeded(await scenario.driver.plans.export(id)).audit_trail;
        expectRows('The audit trail', entries, table);
        expectSame('The count of entries', (await planView(scenario, id)).audit_entries, entries.length);
      },
    ),
  );
  Then(
    'the audit trail of {holdpoint-string} is empty',
    step('monday', async (scenario, id: string) =>
      expectSame('The count of entries', (await planView(scenario, id)).audit_entries, 0),
    ),
  );
  Then(
    'the latest audit entry records:',
    step('| model | atlas |\n| request.input_tokens | 1000 |', async (scenario, table: Table) => {
      const context: unknown = (await historyOf(scenario)).at(-1)?.context;
      for (const [path, expected] of namedValues(table)) {
        const value = valueAt(context, path.split('.'));
        expectSame(`Its ${path}`, typeof value === 'string' ? value : JSON.stringify(value), expected);
      }
    }),
  );
  Then(
    "the plan's whole history reads {holdpoint-string}",
    step('call, settlement', async (scenario, events: string) => {
      const types = (await historyOf(scenario)).map(({ event_type }) => event_type);
      expectSame('The history', types.join(', '), events);
    }),
  );
  Then(
    "the plan's whole history does not mention {holdpoint-string}",
    step('4111', async (scenario, words: string) =>
      expectThat(
        !JSON.stringify(await historyOf(scenario)).includes(words),
        `The history of "${agentOf(scenario).reference.plan}" mentions it.`,
      ),
    ),
  );
  Then(
    'the audit chain verifies',
    step(async ({ driver }) => {
      const { entries, faults } = await driver.audit.verify();
      expectThat(entries > 0, 'There is no audit entry to verify.');
      expectSame('The list of faults', faults, []);
    }),
  );
};
