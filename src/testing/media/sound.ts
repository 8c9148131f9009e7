import { SAMPLE_RATE } from '../../media/triage/samples.js';

// The first three formants of "ah", "ee", "oh", "eh" and "oo", in hertz.
const VOWELS = [
  [730, 1090, 2440],
  [270, 2290, 3010],
  [570, 840, 2410],
  [530, 1840, 2480],
  [300, 870, 2240],
];
const SYLLABLES_PER_SECOND = 4;
const DECAY = Math.exp((-Math.PI * 90) / SAMPLE_RATE);

/** One second of babble: pulses of a falling pitch, through resonators that glide from vowel to vowel. */
function babble(): number[] {
  const resonators = [0, 1, 2].map(() => ({ last: 0, before: 0 }));
  let phase = 0;
  return Array.from({ length: SAMPLE_RATE }, (_, at) => {
    const seconds = at / SAMPLE_RATE;
    const syllable = Math.floor(seconds * SYLLABLES_PER_SECOND);
    const part = seconds * SYLLABLES_PER_SECOND - syllable;
    phase = (phase + (150 - 40 * seconds + 15 * Math.sin(Math.PI * part)) / SAMPLE_RATE) % 1;
    const pulse = (phase - 0.5) * Math.sin(Math.PI * part);
    return resonators.reduce((input, state, formant) => {
      const [from = 0, to = 0] = VOWELS.slice(syllable).map((vowel) => vowel[formant]);
      const tuning = 2 * DECAY * Math.cos((2 * Math.PI * (from + (to - from) * part)) / SAMPLE_RATE);
      const output = (1 - tuning + DECAY ** 2) * input + tuning * state.last - DECAY ** 2 * state.before;
      [state.before, state.last] = [state.last, output];
      return output;
    }, pulse);
  });
}

/** A second of 16-bit mono that a voice detector takes for speech, so that no speech synthesiser is needed. */
export function secondOfSpeech(): Buffer {
  const samples = babble();
  const peak = Math.max(...samples.map(Math.abs));
  const pcm = Buffer.alloc(samples.length * 2);
  samples.forEach((sample, at) => pcm.writeInt16LE(Math.round((sample / peak) * 20_000), at * 2));
  return pcm;
}
