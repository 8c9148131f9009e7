import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { audioPieces, triage } from '../../src/modules/media/triage/index.js';
import {
  asTracks,
  ffmpeg,
  inChannel,
  joined,
  mediaSkipReason,
  recording,
  silence,
  speech,
  word,
} from '../support/recordings.js';

const phrase = (): string => speech('Call the dentist.');
const panned = (gains: string): string => recording('wav', '-i', phrase(), '-af', `pan=${gains}`);
const sideBySide = (left: string, right: string): string =>
  recording('wav', '-i', left, '-i', right, '-filter_complex', 'amerge');

/** The samples of each piece that a model would be sent, from -1 to 1. */
async function sent(file: string): Promise<Float32Array[]> {
  const pieces = [];
  for await (const { flac } of audioPieces(file, { max_seconds: 60 }))
    pieces.push(
      new Float32Array(Uint8Array.from(ffmpeg('-i pipe:0 -f f32le pipe:1'.split(' '), flac)).buffer),
    );
  return pieces;
}

function assertUsableLevel(samples: Float32Array): void {
  const decibels = 10 * Math.log10(samples.reduce((sum, one) => sum + one ** 2, 0) / samples.length);
  assert.ok(decibels > -32 && decibels < -10, `It is sent at ${decibels.toFixed(0)} dBFS.`);
}

describe('speech is heard, and sent at a usable level', { skip: mediaSkipReason() }, () => {
  const cases: Record<string, () => string> = {
    'in opposite phase': () => panned('stereo|c0=c0|c1=-1*c0'),
    'in nearly opposite phase': () => panned('stereo|c0=c0|c1=-0.99*c0'),
    'from a very quiet microphone': () => panned('mono|c0=0.003*c0'),
    'in a layout that is not the usual one for its count': () => inChannel(phrase(), 3, 3, '3.0'),
    'on the last of three tracks': () => asTracks(silence(1), silence(1), inChannel(phrase(), 3, 3)),
    'as one brisk "stop"': () => word('stop', 260),
    'as one brisk "no"': () => word('no', 400),
  };
  for (const [channel, count] of [
    [2, 2],
    [3, 3],
    [4, 4],
    [4, 6],
    [4, 8],
    [10, 10],
    [17, 24],
  ])
    cases[`in channel ${channel} of ${count}`] = () => inChannel(phrase(), channel, count);

  for (const [name, file] of Object.entries(cases)) {
    it(name, async () => {
      assert.equal((await triage(file())).verdict, 'usable');
      const pieces = await sent(file());
      assert.equal(pieces.length, 1);
      assertUsableLevel(pieces[0]);
    });
  }

  it('from both sides of a call, though one is far quieter', async () => {
    const far = recording('flac', '-i', joined(silence(2), phrase()), '-af', 'volume=-40dB');
    const [piece] = await sent(sideBySide(joined(phrase(), silence(2)), far));
    assertUsableLevel(piece.subarray(0, 16_000));
    assertUsableLevel(piece.subarray(32_000, 48_000));
  });

  it('without the loud noise in the channel beside it', async () => {
    const noise = recording(
      'flac',
      '-f',
      'lavfi',
      '-i',
      'anoisesrc=r=16000:d=2:a=0.9:seed=1',
      '-sample_fmt',
      's16',
    );
    const [piece] = await sent(sideBySide(noise, joined(silence(0.5), panned('mono|c0=0.02*c0'))));
    assert.ok(piece.subarray(0, 4000).every((sample) => sample === 0));
    assertUsableLevel(piece);
  });

  it('from each track that has some', async () => {
    assert.equal((await sent(asTracks(phrase(), silence(1), word('stop', 260)))).length, 2);
  });

  it('and silence in every channel and track is known to be silence', async () => {
    assert.deepEqual(await triage(asTracks(silence(1), inChannel(silence(1), 1, 10))), {
      kind: 'audio',
      verdict: 'empty',
      reason_code: 'no_decodable_audio',
    });
  });
});
