import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Before, Given, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { journalOf, openJournal } from '../src/testing/journal.js';
import { SCREEN, DrawnScreen } from '../src/testing/media/recordings.js';
import {
  asTracks,
  filmed,
  inChannel,
  joined,
  live,
  mediaSkipReason,
  PART_OF_THE_SCREEN,
  recording,
  shadesOf,
  silence,
  speech,
  word,
} from '../test/support/recordings.js';
import { writeFile } from './cli-state.js';
import { scenarioOf } from './world.js';

const SENTENCE = 'Remind me to call the dentist on Tuesday morning, and to buy some bread on the way home.';
const generated = (source: string): string[] => ['-f', 'lavfi', '-i', source];

const quietened = (filter: string): string =>
  recording('wav', '-i', speech('Call the dentist on Tuesday.'), '-af', filter, '-c:a', 'pcm_f32le');

const SOUNDS: Record<string, () => string> = {
  'a sentence': () => speech(SENTENCE),
  'a single short word': () => joined(silence(1), speech('Yes'), silence(1)),
  'one brisk word': () => word('stop', 260),
  'a word too fast to be sure of': () => word('stop', 400),
  'speech in the subwoofer channel': () => inChannel(speech('Call the dentist.'), 4, 6),
  'speech on a second track': () => asTracks(silence(1), speech('Call the dentist.')),
  'a very quiet sentence': () => recording('flac', '-i', speech(SENTENCE), '-af', 'volume=-55dB'),
  'a barely audible sentence': () => quietened('volume=-75dB'),
  'a sentence too quiet for 16 bits': () => quietened('volume=-100dB'),
  'a whisper after a bang': () => quietened(`volume=-65dB,adelay=1000,aeval='val(0)+lt(t,0.05)*sin(t*3000)'`),
  'a whisper on a DC offset': () => quietened('volume=-40dB,dcshift=0.5'),
  'faint hiss': () => recording('flac', ...generated('anoisesrc=d=3:c=pink:a=0.001:seed=1')),
  'a sentence after long quiet': () => joined(silence(20), speech(SENTENCE)),
  'a sentence with cover art': () =>
    recording(
      'mp3',
      '-i',
      speech(SENTENCE),
      ...generated('color=s=64x64:d=0.04'),
      ...'-map 0 -map 1 -c:v png'.split(' '),
    ),
  silence: () => silence(2),
  'loud noise': () => recording('flac', ...generated('anoisesrc=d=3:c=pink:a=0.5:seed=1')),
  'a steady tone': () => recording('flac', ...generated('sine=440:d=3')),
};

const CHANGES: Record<string, () => DrawnScreen> = {
  'the same page': () => new DrawnScreen().text(5),
  'a cursor': () => new DrawnScreen().text(5).fill([403, 301, 12, 19], 0),
  'a new line of text': () => new DrawnScreen().text(6),
};

async function record(world: object, path: string): Promise<void> {
  (await openJournal(scenarioOf(world))).add(basename(path), readFileSync(path));
}

function latestPath(world: object): string {
  const journal = journalOf(scenarioOf(world));
  return journal.pathOf(journal.latestName);
}

let told = false;

Before({ tags: '@media' }, function () {
  const reason = mediaSkipReason();
  if (!reason) return undefined;
  if (!told) console.error(`Skipping the media scenarios: ${reason}.`);
  told = true;
  return 'skipped';
});

Given(/^a sound recording of (.+)$/, function (sound: string) {
  return record(this, SOUNDS[sound]());
});

Given(/^the file "(.+)" is a recording of (.+)$/, function (name: string, sound: string) {
  writeFile(this, name, readFileSync(SOUNDS[sound]()));
});

Given(
  /^the recording "(.+)" is a video with the sound of (.+)$/,
  async function (name: string, sound: string) {
    const video = recording('mkv', '-i', SOUNDS[sound](), ...generated('color=s=64x64:d=1'), '-c:a', 'flac');
    (await openJournal(scenarioOf(this))).add(name, readFileSync(video));
  },
);

Given('a spoken recording made live in {word} format', function (format: string) {
  return record(this, live(speech(SENTENCE), format));
});

Given('the middle of the recording is overwritten', function () {
  const bytes = readFileSync(latestPath(this));
  writeFileSync(latestPath(this), bytes.fill(0x55, bytes.length >> 1, (bytes.length >> 1) + 50));
});

Given(
  'a playlist with the extension {string} that names a spoken recording',
  async function (extension: string) {
    const journal = await openJournal(scenarioOf(this));
    journal.add('other.flac', readFileSync(speech(SENTENCE)));
    journal.add(`list.${extension}`, Buffer.from('ffconcat version 1.0\nfile other.flac\n'));
  },
);

Given(
  'a screen recording of {int} different pages in {word} format',
  function (pages: number, extension: string) {
    return record(
      this,
      recording(extension, ...generated(`testsrc=s=160x120:r=1:d=${pages},noise=alls=20:allf=t`)),
    );
  },
);

Given(/^a screen recording of a page and then (.+)$/, function (change: string) {
  return record(this, filmed([new DrawnScreen().text(5), CHANGES[change]()]));
});

Given(
  'a screen recording in which a window with {int} markers covers {int}% of the screen',
  function (markers: number, percent: number) {
    // The markers sit 12 pixels inside the window, and it is their outer corners that are measured.
    const [width, height] = [SCREEN.width, SCREEN.height].map(
      (side) => Math.round(side * Math.sqrt(percent / 100)) + 24,
    );
    return record(this, filmed([new DrawnScreen().window([4, 4, width, height], markers)]));
  },
);

Given('a screen recording in which only the text inside a masked window changes', function () {
  const [left, top] = PART_OF_THE_SCREEN;
  return record(
    this,
    filmed(
      [1, 4, 8].map((lines) =>
        new DrawnScreen().window(PART_OF_THE_SCREEN).text(lines, 0, [left + 16, top + 64]),
      ),
    ),
  );
});

Given(
  'a screen recording of {int} seconds that changes {int} times a second',
  function (seconds: number, rate: number) {
    const source = `color=gray:s=64x48:r=${rate}:d=${seconds},noise=alls=100:allf=t`;
    return record(this, recording('mp4', ...generated(source), '-preset', 'ultrafast'));
  },
);

Then('that recording is still in the journal', function () {
  expect(existsSync(latestPath(this))).to.equal(true);
});

Then('a model would see black in the middle of the screen', async function () {
  const { qualifyingFrames } = await import('../src/modules/media/triage/index.js');
  const middles = [];
  for await (const { png } of qualifyingFrames(latestPath(this)))
    middles.push(shadesOf(png)(SCREEN.width / 2, SCREEN.height / 2));
  expect(middles).to.deep.equal([0]);
});

Then('that recording is no longer in the journal', function () {
  expect(existsSync(latestPath(this))).to.equal(false);
});
