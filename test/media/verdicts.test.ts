// The verdicts of triage on sounds, formats and screens that no published step can make.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { collect } from '../../src/engine/collect.js';
import { qualifyingFrames, triage } from '../../src/modules/media/triage/index.js';
import { cutShort, DrawnScreen, SCREEN, sound } from '../../src/testing/media/recordings.js';
import {
  filmed,
  generated,
  joined,
  live,
  mediaSkipReason,
  PART_OF_THE_SCREEN,
  recording,
  shadesOf,
  silence,
  speech,
} from '../support/recordings.js';
import { scratchFolder } from '../support/scratch.js';

const sentence = () =>
  speech('Remind me to call the dentist on Tuesday morning, and to buy some bread on the way home.');
const page = (lines = 5) => new DrawnScreen().text(lines);

function saved(name, content, folder = scratchFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function withCoverArt() {
  const art = generated('color=s=64x64:d=0.04');
  return recording('mp3', '-i', sentence(), ...art, ...'-map 0 -map 1 -c:v png'.split(' '));
}

async function overwrittenInTheMiddle() {
  const bytes = Buffer.from(await sound('take.flac', 'speech', 3));
  return saved('take.flac', bytes.fill(0x55, bytes.length >> 1, (bytes.length >> 1) + 50));
}

function stoppedAbruptly() {
  const whole = recording('webm', ...generated('testsrc=s=160x120:r=1:d=8,noise=alls=20:allf=t'));
  return saved('take.webm', cutShort(readFileSync(whole)));
}

function playlistOfSpeech() {
  const folder = scratchFolder();
  saved('other.flac', readFileSync(sentence()), folder);
  return saved('list.mp4', 'ffconcat version 1.0\nfile other.flac\n', folder);
}

function coveredBy(markers, percent) {
  // The markers sit 12 pixels inside the window, and it is their outer corners that are measured.
  const side = (whole) => Math.round(whole * Math.sqrt(percent / 100)) + 24;
  return filmed([new DrawnScreen().window([4, 4, side(SCREEN.width), side(SCREEN.height)], markers)]);
}

function typingBehindAMask() {
  const [left, top] = PART_OF_THE_SCREEN;
  const masked = (lines) =>
    new DrawnScreen().window(PART_OF_THE_SCREEN).text(lines, 0, [left + 16, top + 64]);
  return filmed([1, 4, 8].map(masked));
}

/** Ten different frames a second. */
function flickering(seconds) {
  const source = generated(`color=gray:s=64x48:r=10:d=${seconds},noise=alls=100:allf=t`);
  return recording('mp4', ...source, '-preset', 'ultrafast');
}

const USABLE = { verdict: 'usable', reason_code: 'ok' };
const SILENT = { verdict: 'empty', reason_code: 'no_decodable_audio' };
const DAMAGED = { verdict: 'partial', reason_code: 'damaged_input' };
const frames = (qualified_count) => ({ qualified_count });

const VERDICTS = [
  ['a sentence', sentence, USABLE],
  ['a single short word', () => joined(silence(1), speech('Yes'), silence(1)), USABLE],
  ['a very quiet sentence', () => recording('flac', '-i', sentence(), '-af', 'volume=-55dB'), USABLE],
  ['a sentence after long quiet', () => joined(silence(20), sentence()), USABLE],
  ['a sentence with cover art', withCoverArt, { ...USABLE, kind: 'audio' }],
  ['loud noise', () => recording('flac', ...generated('anoisesrc=d=3:c=pink:a=0.5:seed=1')), SILENT],
  ['a steady tone', () => recording('flac', ...generated('sine=440:d=3')), SILENT],

  ...['wav', 'mp3', 'ogg', 'm4a', 'webm', 'caf'].map((format) => [
    `speech in ${format} that was cut short`,
    async () => saved(`take.${format}`, cutShort(await sound(`take.${format}`, 'speech', 3))),
    DAMAGED,
  ]),
  ...['wav', 'webm', 'ogg', 'mp3'].map((format) => [
    `speech in ${format} that was recorded live, and never stated its length`,
    () => live(sentence(), format),
    USABLE,
  ]),
  ['speech with bytes overwritten in the middle', overwrittenInTheMiddle, DAMAGED],
  ['a screen recording that stopped abruptly', stoppedAbruptly, DAMAGED],
  [
    "a playlist of another file's speech",
    playlistOfSpeech,
    { verdict: 'failed', reason_code: 'corrupt_input' },
  ],

  ['the same page twice', () => filmed([page(), page()]), frames(1)],
  ['a page and then a cursor', () => filmed([page(), page().fill([403, 301, 12, 19], 0)]), frames(1)],
  ['a page and then a new line', () => filmed([page(), page(6)]), frames(2)],
  [
    'a mask over 82% of the screen',
    () => coveredBy(4, 82),
    { verdict: 'empty', reason_code: 'no_decodable_frames' },
  ],
  ['a mask over 78% of the screen', () => coveredBy(4, 78), frames(1)],
  ['a window with one marker hidden', () => coveredBy(3, 40), { verdict: 'empty' }],
  ['a window with three markers hidden', () => coveredBy(1, 40), { verdict: 'empty' }],
  ['typing behind a mask', typingBehindAMask, frames(1)],
  // Each frame of up to 30 is looked at. Of more, one a second for a minute, and then one in five seconds.
  ['3 seconds of constant motion', () => flickering(3), frames(30)],
  ['90 seconds of constant motion', () => flickering(90), frames(66)],
];

describe('triage', { skip: mediaSkipReason() }, () => {
  for (const [what, make, expected] of VERDICTS) {
    it(`finds ${JSON.stringify(expected)} for ${what}`, async () => {
      expect(await triage(await make())).to.include(expected);
    });
  }

  it('shows a model black where a mask covers 78% of the screen', async () => {
    const shown = await collect(qualifyingFrames(coveredBy(4, 78)));
    expect(shown.map(({ png }) => shadesOf(png)(SCREEN.width / 2, SCREEN.height / 2))).to.eql([0]);
  });
});
