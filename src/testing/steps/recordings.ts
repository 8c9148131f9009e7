import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { assert } from 'chai';
import type * as Recordings from '../media/recordings.js';
import { describeError } from '../../core/errors.js';
import type { Triage } from '../../modules/media/triage/index.js';
import { earlier, expectSame } from '../expect.js';
import { journalOf, openJournal } from '../journal.js';
import { type Scenario, scenarioState } from '../scenario.js';
import { SLOW, type StepGroup } from '../step.js';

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
    assert.fail(`${file} cannot be read: ${describeError(error)}. Give its path from the policy.`);
  });
}

export const recordingSteps: StepGroup = ({ Given, When, Then, step }) => {
  Given('the recording {holdpoint-string} holds speech', SLOW, step('audio.flac', holding('speech')));
  Given(
    'the recording {holdpoint-string} holds {holdpoint-duration} of speech',
    SLOW,
    step('audio.flac', '2 minutes', holding('speech')),
  );
  Given('the recording {holdpoint-string} holds silence', SLOW, step('audio.flac', holding('silence')));
  Given(
    'the recording {holdpoint-string} shows {holdpoint-count} (different )screen(s)',
    SLOW,
    step('screen.mp4', '2', (scenario, name: string, count: number) =>
      add(scenario, name, ({ screens }) => screens(name, count)),
    ),
  );
  Given(
    'the recording {holdpoint-string} shows only a masked window',
    SLOW,
    step('screen.mp4', (scenario, name: string) =>
      add(scenario, name, ({ maskedWindow }) => maskedWindow(name)),
    ),
  );
  Given(
    'the recording {holdpoint-string} is a video with speech',
    SLOW,
    step('meeting.mp4', (scenario, name: string) =>
      add(scenario, name, ({ videoWithSpeech }) => videoWithSpeech(name, 'black')),
    ),
  );
  Given(
    'the recording {holdpoint-string} is a masked video with speech',
    SLOW,
    step('meeting.mp4', (scenario, name: string) =>
      add(scenario, name, ({ videoWithSpeech }) => videoWithSpeech(name, 'masked')),
    ),
  );
  Given(
    'the recording {holdpoint-string} is corrupt',
    SLOW,
    step('audio.flac', (scenario, name: string) => add(scenario, name, ({ garbage }) => garbage())),
  );
  Given(
    'the recording {holdpoint-string} is a copy of {holdpoint-string}',
    SLOW,
    step('audio.flac', 'samples/standup.flac', (scenario, name: string, file: string) =>
      add(scenario, name, () => readSample(scenario, file)),
    ),
  );
  Given(
    'the end of the recording is lost',
    SLOW,
    step((scenario) => {
      const journal = journalOf(scenario);
      const name = journal.latestName;
      return add(scenario, name, async ({ cutShort }) => cutShort(await readFile(journal.pathOf(name))));
    }),
  );

  When(
    'the recording is triaged',
    SLOW,
    step(async (scenario) => {
      const journal = journalOf(scenario);
      state(scenario).triaged = await journal.triage(journal.latestName);
    }),
  );

  Then(
    'its verdict is {holdpoint-string}, for the reason {holdpoint-string}',
    step('empty', 'no_decodable_audio', (scenario, verdict: string, reason: string) => {
      const triaged = triageOf(scenario);
      expectSame('The verdict', triaged.verdict, verdict, `The reason is "${triaged.reason_code}".`);
      expectSame('The reason', triaged.reason_code, reason);
    }),
  );
  Then(
    'it is treated as {holdpoint-string}',
    step('video', (scenario, kind: string) => expectSame('Its kind', triageOf(scenario).kind, kind)),
  );
  Then(
    'the number of qualifying frames is {holdpoint-count}',
    step('2', (scenario, count: number) =>
      expectSame('The number of qualifying frames', triageOf(scenario).qualified_count, count),
    ),
  );
};
