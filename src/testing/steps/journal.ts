import { expectSame, expectThat, succeeded } from '../expect.js';
import { journalOf, latestRunOf, openJournal } from '../journal.js';
import type { Scenario } from '../scenario.js';
import { given, type PublishedStep, slow, then, when } from '../step.js';

async function expectBlockers(scenario: Scenario, expected = 'nothing'): Promise<void> {
  const { blockers } = await journalOf(scenario).status();
  const actual = blockers.map(({ detail }) => detail).join(', ') || 'nothing';
  expectSame('What blocks the day', actual, expected, scenario.refusal?.message);
}

export const journalSteps: PublishedStep[] = [
  given(
    "the observer's key has the budget {string}",
    'the observer\'s key has the budget "recordings"',
    async (scenario, budget: string) => {
      const name = (await openJournal(scenario)).segment.key;
      succeeded(await scenario.driver.keys.create({ name, role: 'observer', budget }));
    },
  ),

  when('the journal is/was processed( again)', 'the journal is processed', (scenario) =>
    journalOf(scenario).process(),
  ),
  when('an operator asks for a redo', 'an operator asks for a redo', (scenario) =>
    journalOf(scenario).process({ redo: true }),
  ),
  when(
    '{count} runs process the journal at once',
    '2 runs process the journal at once',
    (scenario, runs: number) => journalOf(scenario).process({ runs }),
  ),

  then(
    'that run asked no model and changed no file',
    'that run asked no model and changed no file',
    (scenario) => {
      const { asked, changed } = latestRunOf(scenario);
      expectSame('The number of calls', asked, 0);
      expectThat(changed.length === 0, `It changed ${changed.join(', ')}.`);
    },
  ),
  then(
    "the segment's status is {string}",
    'the segment\'s status is "audio=analyzed, screen=empty"',
    async (scenario, expected: string) => {
      const [kinds = {}] = Object.values((await journalOf(scenario).status()).segments);
      const pairs = Object.entries(kinds).map((pair) => pair.join('='));
      expectSame(
        'The status',
        pairs.sort().join(', '),
        expected
          .split(/\s*,\s*/)
          .sort()
          .join(', '),
      );
    },
  ),
  then('nothing blocks the day', 'nothing blocks the day', expectBlockers),
  then('the day is blocked by {string}', 'the day is blocked by "screen=pending"', expectBlockers),
  then(
    'the day lists only {string} as {string}',
    'the day lists only "audio.flac" as "failed"',
    async (scenario, names: string, list: string) => {
      expectThat(
        list === 'failed' || list === 'empty' || list === 'partial',
        'A day lists recordings as "failed", "empty" or "partial".',
      );
      const listed = (await journalOf(scenario).status())[list];
      expectSame(`The list of ${list} recordings`, listed.map(({ file }) => file).join(', '), names);
    },
  ),
].map(slow);
