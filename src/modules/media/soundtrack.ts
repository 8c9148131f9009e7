import { MediaToolError, type Triage, triageSound } from './triage/index.js';

/** What is to be done about a video's sound. */
export interface Soundtrack {
  /** `unheard` is also for sound that might be speech, or could not be checked. */
  readonly fate: 'no speech' | 'transcribe' | 'unheard';
  /** Some of what the policy wants transcribed cannot be decoded. */
  readonly damaged: boolean;
}

export async function judgeSoundtrack(
  file: string,
  { has_sound }: Triage,
  wanted: boolean,
): Promise<Soundtrack> {
  if (!has_sound) return { fate: 'no speech', damaged: false };
  const { verdict, unheard } = await triageSound(file).catch(
    (error: unknown): Pick<Triage, 'verdict' | 'unheard'> => {
      // Describing a video must not need the voice detector.
      if (error instanceof MediaToolError && !wanted) return { verdict: 'failed' };
      throw error;
    },
  );
  if (verdict === 'empty') return { fate: unheard ? 'unheard' : 'no speech', damaged: false };
  return {
    fate: wanted && verdict !== 'failed' ? 'transcribe' : 'unheard',
    damaged: wanted && verdict !== 'usable',
  };
}
