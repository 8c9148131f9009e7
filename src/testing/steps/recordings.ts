import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type * as Recordings from '../media/recordings.js';
import { describeError } from '../../core/errors.js';
import type { Triage } from '../../media/triage/index.js';
import { earlier, expectSame, StepFailure } from '../expect.js';
import { journalOf, openJournal } from '../journal.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { given, type PublishedStep, slow, then, when } from '../step.js';

const USUAL_SECONDS = 3;

const state = scenarioState<{ triaged?: Triage }>(() => ({}));
const triageOf = (scenario: Scenario): Triage =>
  earlier(state(scenario).triaged, 'When the recording is triaged');

async function add(
  scenario: Scenario,
  name: string,
  content: (make: typeof Recordings) => Buffer | Promise<Buffer>,
): Promise<void> {
  (await openJournal(scenario)).add(name, await content(await import('../media/recordings.js')));
}

const holding =
  (of: 'speech' | 'silence') =>
  (scenario: Scenario, name: string, seconds = USUAL_SECONDS) =>
    add(scenario, name, ({ sound }) => sound(name, of, seconds));

function readSample({ policy }: Scenario, file: string): Promise<Buffer> {
  return readFile(resolve(policy.source.directory, file)).catch((error: unknown) => {
    throw new StepFailure(`${file} cannot be read: ${describeError(error)}. Give its path from the policy.`);
  });
}

export const recordingSteps: PublishedStep[] = [
  given('the recording "audio.flac" holds speech', holding('speech')),
  given('the recording "audio.flac" holds 2 minutes of speech', holding('speech')),
  given('the recording "audio.flac" holds silence', holding('silence')),
  given(
    'the recording {string} shows {count} (different )screen(s)',
    'the recording "screen.mp4" shows 2 different screens',
    (scenario, name: string, count: number) => add(scenario, name, ({ screens }) => screens(name, count)),
  ),
  given('the recording "screen.mp4" shows only a masked window', (scenario, name: string) =>
    add(scenario, name, ({ maskedWindow }) => maskedWindow(name)),
  ),
  given('the recording "audio.flac" is corrupt', (scenario, name: string) =>
    add(scenario, name, ({ garbage }) => garbage()),
  ),
  given(
    'the recording "audio.flac" is a copy of "samples/standup.flac"',
    (scenario, name: string, file: string) => add(scenario, name, () => readSample(scenario, file)),
  ),
  given('the end of the recording is lost', (scenario) => {
    const journal = journalOf(scenario);
    const name = journal.latestName;
    return add(scenario, name, async ({ cutShort }) => cutShort(await readFile(journal.pathOf(name))));
  }),

  when('the recording is triaged', async (scenario) => {
    const journal = journalOf(scenario);
    state(scenario).triaged = await journal.triage(journal.latestName);
  }),

  then(
    'its verdict is "empty", for the reason "no_decodable_audio"',
    (scenario, verdict: string, reason: string) => {
      const triaged = triageOf(scenario);
      expectSame('The verdict', triaged.verdict, verdict, `The reason is "${triaged.reason_code}".`);
      expectSame('The reason', triaged.reason_code, reason);
    },
  ),
  then('it is treated as "video"', (scenario, kind: string) =>
    expectSame('Its kind', triageOf(scenario).kind, kind),
  ),
  then('the number of qualifying frames is 2', (scenario, count: number) =>
    expectSame('The number of qualifying frames', triageOf(scenario).qualified_count, count),
  ),
].map(slow);
