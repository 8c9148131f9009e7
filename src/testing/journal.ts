import { earlier } from './expect.js';
import type { Journal } from './media/journal.js';
import { type Scenario, scenarioState } from './scenario.js';

const state = scenarioState<{ journal?: Journal }>(() => ({}));

/** The first media step loads the media code, so a run without one never pays for it. */
export async function openJournal(scenario: Scenario): Promise<Journal> {
  const { Journal } = await import('./media/journal.js');
  return (state(scenario).journal ??= new Journal(scenario));
}

export function journalOf(scenario: Scenario): Journal {
  return earlier(state(scenario).journal, 'Given the recording "audio.flac" holds speech');
}

export function latestRunOf(scenario: Scenario): NonNullable<Journal['latestRun']> {
  return earlier(journalOf(scenario).latestRun, 'When the journal is processed');
}

/** Fails unless the journal was processed, for checks that an untouched journal would pass. */
export function processedJournal(scenario: Scenario): Journal {
  latestRunOf(scenario);
  return journalOf(scenario);
}
