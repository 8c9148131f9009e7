export { type AudioPiece, audioPieces } from './audio-pieces.js';
export { MediaToolError, UndecodableError } from './errors.js';
export { assertReadable } from './probe.js';
export { kindByExtension, type RecordingKind } from './kind.js';
export { type QualifyingFrame, qualifyingFrames } from './qualifying-frames.js';
export { mightHoldSpeech, type Triage, triage, triageSound } from './triage.js';
