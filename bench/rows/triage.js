// Speed and peak memory of speech triage. Listening stops at the first speech, so speech at the very end is the
// slowest case.
import { strictEqual } from 'node:assert';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { figure } from '../parts/compare.js';
import { CLI, newFolder, runMeasured } from '../parts/setup.js';
import { counted, sized } from '../parts/size.js';

const SENTENCE_SECONDS = 3;
const LENGTHS = [sized(600, 5), sized(7200, 10)];

function record(file, sentence, seconds, late) {
  const noise = [
    '-f',
    'lavfi',
    '-i',
    `anoisesrc=r=16000:c=pink:a=0.01:seed=1:d=${seconds - SENTENCE_SECONDS}`,
  ];
  const inputs = late ? [...noise, '-i', sentence] : ['-i', sentence, ...noise];
  const output = ['-filter_complex', 'concat=v=0:a=1', '-ar', '16000', '-sample_fmt', 's16', file];
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...inputs, ...output]);
}

export function measure() {
  if (['ffmpeg', 'espeak-ng'].some((tool) => spawnSync(tool, ['--version']).error))
    return console.error('Triage was left out: it needs ffmpeg and espeak-ng.');
  const folder = newFolder();
  const [sentence, file] = [join(folder, 'sentence.wav'), join(folder, 'long.flac')];
  execFileSync('espeak-ng', ['-w', sentence, 'Remind me to call the dentist on Tuesday morning.']);
  for (const late of [true, false]) {
    for (const length of LENGTHS) {
      record(file, sentence, length, late);
      const { json, seconds, megabytes } = runMeasured([CLI, 'media', 'triage', file, '--json'], {
        env: { PATH: process.env.PATH },
      });
      strictEqual(json[0].verdict, 'usable');
      figure(
        'seconds',
        seconds,
        `Triage of ${counted(length)} seconds of sound, speech ${late ? 'last' : 'first'}`,
      );
      figure('peak memory, MB', megabytes);
    }
  }
}
