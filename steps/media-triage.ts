import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Before, Given, Then, When } from '@cucumber/cucumber';
import { expect } from 'chai';
import { qualifyingFrames, triage } from '../src/media/triage/index.js';
import {
  cutShort,
  filmed,
  garbage,
  joined,
  live,
  mediaSkipReason,
  recording,
  SCREEN,
  Screen,
  shadesOf,
  silence,
  speech,
  WINDOWS,
} from '../test/support/recordings.js';
import { scratchFolder } from '../test/support/scratch.js';
import { writeFile } from './cli-state.js';

const SENTENCE = 'Remind me to call the dentist on Tuesday morning, and to buy some bread on the way home.';
const generated = (source: string): string[] => ['-f', 'lavfi', '-i', source];

const SOUNDS: Record<string, () => string> = {
  'a sentence': () => speech(SENTENCE),
  'a single short word': () => joined(silence(1), speech('Yes'), silence(1)),
  'a very quiet sentence': () => recording('flac', '-i', speech(SENTENCE), '-af', 'volume=-55dB'),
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

const CHANGES: Record<string, () => Screen> = {
  'the same page': () => new Screen().text(5),
  'a cursor': () => new Screen().text(5).fill([403, 301, 12, 19], 0),
  'a new line of text': () => new Screen().text(6),
};

function saved(name: string, content: string | Uint8Array, folder = scratchFolder()): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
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
  this.recording = SOUNDS[sound]();
});

Given(/^the file "(.+)" is a recording of (.+)$/, function (name: string, sound: string) {
  writeFile(this, name, readFileSync(SOUNDS[sound]()));
});

Given('a spoken recording in {word} format', function (format: string) {
  this.recording = speech(SENTENCE, format);
});

Given('a spoken recording made live in {word} format', function (format: string) {
  this.recording = live(speech(SENTENCE), format);
});

Given('the end of the recording is lost', function () {
  this.recording = cutShort(this.recording);
});

Given('the middle of the recording is overwritten', function () {
  const bytes = readFileSync(this.recording);
  this.recording = saved('overwritten', bytes.fill(0x55, bytes.length >> 1, (bytes.length >> 1) + 50));
});

Given('meaningless bytes with the extension {string}', function (extension: string) {
  this.recording = garbage(extension);
});

Given('a playlist with the extension {string} that names a spoken recording', function (extension: string) {
  const folder = scratchFolder();
  saved('other.flac', readFileSync(speech(SENTENCE)), folder);
  this.recording = saved(`list.${extension}`, 'ffconcat version 1.0\nfile other.flac\n', folder);
});

Given(
  'a screen recording of {int} different pages in {word} format',
  function (pages: number, extension: string) {
    this.recording = recording(
      extension,
      ...generated(`testsrc=s=160x120:r=1:d=${pages},noise=alls=20:allf=t`),
    );
  },
);

Given(/^a screen recording of a page and then (.+)$/, function (change: string) {
  this.recording = filmed([new Screen().text(5), CHANGES[change]()]);
});

Given(
  'a screen recording in which a window with {int} markers covers {int}% of the screen',
  function (markers: number, percent: number) {
    // The markers sit 12 pixels inside the window, and it is their outer corners that are measured.
    const [width, height] = [SCREEN.width, SCREEN.height].map(
      (side) => Math.round(side * Math.sqrt(percent / 100)) + 24,
    );
    this.recording = filmed([new Screen().window([4, 4, width, height], markers)]);
  },
);

Given('a screen recording in which only the text inside a masked window changes', function () {
  const [left, top] = WINDOWS.partly;
  this.recording = filmed(
    [1, 4, 8].map((lines) => new Screen().window(WINDOWS.partly).text(lines, 0, [left + 16, top + 64])),
  );
});

Given(
  'a screen recording of {int} seconds that changes {int} times a second',
  function (seconds: number, rate: number) {
    const source = `color=gray:s=64x48:r=${rate}:d=${seconds},noise=alls=100:allf=t`;
    this.recording = recording('mp4', ...generated(source), '-preset', 'ultrafast');
  },
);

When('the recording is triaged', async function () {
  this.triaged = await triage(this.recording);
});

Then('its verdict is {string}, for the reason {string}', function (verdict: string, reason_code: string) {
  expect(this.triaged).to.include({ verdict, reason_code });
});

Then(/^it is treated as (audio|video)$/, function (kind: string) {
  expect(this.triaged.kind).to.equal(kind);
});

Then('the number of qualifying frames is {int}', function (count: number) {
  expect(this.triaged.qualified_count).to.equal(count);
});

Then('a model would see black in the middle of the screen', async function () {
  const middles = [];
  for await (const { png } of qualifyingFrames(this.recording))
    middles.push(shadesOf(png)(SCREEN.width / 2, SCREEN.height / 2));
  expect(middles).to.deep.equal([0]);
});
