import { lacksItsEnd, reportedDamage } from './damage.js';
import { UndecodableError } from './errors.js';
import { sampledFrames } from './frames.js';
import { kindByExtension, type RecordingKind } from './kind.js';
import { assertReadable, probe, type Recording } from './probe.js';
import type { ProgramOptions } from './program.js';
import { frameFilter } from './qualifying-frames.js';
import { surveyTracks } from './samples.js';
import { holdsSpeech, soundWindows, WINDOW_SECONDS } from './speech.js';

export interface Triage {
  readonly kind: RecordingKind;
  readonly verdict: 'usable' | 'partial' | 'empty' | 'failed';
  readonly reason_code:
    'ok' | 'damaged_input' | 'no_decodable_audio' | 'no_decodable_frames' | 'corrupt_input';
  /** For video that could be decoded. */
  readonly qualified_count?: number;
  /** For video that has an audio track. The verdict is that of its pictures alone. */
  readonly has_sound?: boolean;
  /** For empty audio: part of it is damaged or might be a word, so it is not known to be silent. */
  readonly unheard?: boolean;
}

/** Audio is read twice, to decode it and then to detect speech, so the count starts again once. */
type OnProgress = (secondsDone: number, secondsTotal?: number) => void;

function withContent(kind: RecordingKind, damaged: boolean): Triage {
  return damaged
    ? { kind, verdict: 'partial', reason_code: 'damaged_input' }
    : { kind, verdict: 'usable', reason_code: 'ok' };
}

async function triageAudio(recording: Recording, onProgress?: OnProgress): Promise<Triage> {
  const surveys = await surveyTracks(recording, (done) => onProgress?.(done, recording.seconds));
  const damaged = surveys.length < recording.tracks.length || surveys.some((survey) => survey.damaged);
  let unheard = damaged;
  for (const survey of surveys) {
    let windows = 0;
    for await (const window of soundWindows(recording, survey)) {
      if (holdsSpeech(window)) return withContent('audio', damaged);
      unheard ||= window.some(({ heard }) => heard === 'doubtful');
      onProgress?.(windows++ * WINDOW_SECONDS, survey.seconds);
    }
  }
  return { kind: 'audio', verdict: 'empty', reason_code: 'no_decodable_audio', ...(unheard && { unheard }) };
}

async function triageVideo(recording: Recording, onProgress?: OnProgress): Promise<Triage> {
  const qualify = frameFilter();
  let [decoded, qualified_count, faults] = [0, 0, false];
  const options: ProgramOptions = { onEnd: (exit) => (faults = reportedDamage(exit)) };
  for await (const frame of sampledFrames(recording, options)) {
    decoded++;
    if (await qualify(frame)) qualified_count++;
    onProgress?.(frame.seconds, recording.seconds);
  }
  const damaged = faults || (await lacksItsEnd(recording));
  if (damaged && decoded === 0) throw new UndecodableError(`No frame of ${recording.file} can be decoded.`);
  const found = { qualified_count, ...(recording.tracks.length > 0 && { has_sound: true }) };
  return qualified_count > 0
    ? { ...withContent('video', damaged), ...found }
    : { kind: 'video', verdict: 'empty', reason_code: 'no_decodable_frames', ...found };
}

async function judged(file: string, judge: (recording: Recording) => Promise<Triage>): Promise<Triage> {
  try {
    return await judge(await probe(file));
  } catch (error) {
    if (!(error instanceof UndecodableError)) throw error;
    // A file that was moved away meanwhile is not corrupt.
    await assertReadable(file);
    return { kind: kindByExtension(file) ?? 'audio', verdict: 'failed', reason_code: 'corrupt_input' };
  }
}

/** Says whether a recording is worth a model's time. A missing tool or an unreadable file throws. */
export function triage(
  file: string,
  { onProgress }: { readonly onProgress?: OnProgress } = {},
): Promise<Triage> {
  return judged(file, (recording) => (recording.video ? triageVideo : triageAudio)(recording, onProgress));
}

/** The same for a video's sound. */
export function triageSound(file: string): Promise<Triage> {
  return judged(file, triageAudio);
}

// One stage raises each moment of each channel by at most 40 dB.
const LEVELLER = 'dynaudnorm=framelen=100:gausssize=3:maxgain=100:coupling=0';
// In floating point, so that what is too faint for 16 bits survives. The high pass removes a DC offset.
const TURNED_UP = ['aformat=sample_fmts=fltp', 'highpass=f=60', LEVELLER, LEVELLER, LEVELLER].join(',');

/** Listens to empty audio again, with every quiet stretch turned up, as a person would before deleting it. */
export async function mightHoldSpeech(file: string): Promise<boolean> {
  const { verdict, unheard = false } = await judged(file, (recording) =>
    triageAudio({ ...recording, soundFilter: TURNED_UP }),
  );
  return verdict !== 'empty' || unheard;
}
