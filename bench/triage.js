// Speed and peak memory of speech triage. Build first. For one core: taskset -c 0 node bench/triage.js
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { triage } from '../dist/modules/media/triage/index.js';

const MINUTES = [10, 120];

async function measure(file) {
  const start = performance.now();
  const { verdict } = await triage(file);
  const seconds = (performance.now() - start) / 1000;
  console.log(JSON.stringify({ verdict, seconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
}

/** Listening stops at the first speech, so speech at the very end is the slowest case. */
function record(file, sentence, minutes, late) {
  const noise = ['-f', 'lavfi', '-i', `anoisesrc=r=16000:c=pink:a=0.01:seed=1:d=${minutes * 60 - 3}`];
  const inputs = late ? [...noise, '-i', sentence] : ['-i', sentence, ...noise];
  const output = ['-filter_complex', 'concat=v=0:a=1', '-ar', '16000', '-sample_fmt', 's16', file];
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...inputs, ...output]);
}

function compare() {
  const folder = mkdtempSync(join(tmpdir(), 'holdpoint-bench-'));
  const [sentence, file] = [join(folder, 'sentence.wav'), join(folder, 'long.flac')];
  try {
    execFileSync('espeak-ng', ['-w', sentence, 'Remind me to call the dentist on Tuesday morning.']);
    for (const late of [true, false]) {
      for (const minutes of MINUTES) {
        record(file, sentence, minutes, late);
        // A process for each, since peak memory never goes down.
        const { verdict, seconds, megabytes } = JSON.parse(
          execFileSync(process.execPath, [import.meta.filename, file]),
        );
        if (verdict !== 'usable') throw new Error(`The speech was missed: ${verdict}.`);
        const speed = `${seconds.toFixed(1)} s, ${Math.round((minutes * 60) / seconds)} times real time`;
        console.log(
          `${minutes} min, speech ${late ? 'last' : 'first'}: ${speed}, ${Math.round(megabytes)} MB`,
        );
      }
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

if (process.argv[2]) await measure(process.argv[2]);
else compare();
