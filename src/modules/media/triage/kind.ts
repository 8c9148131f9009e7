export type RecordingKind = 'audio' | 'video';

const AUDIO = /\.(aac|aiff?|amr|caf|flac|m4a|mka|mp3|mpga|oga|ogg|opus|w64|wav|weba|wma)$/i;
const VIDEO = /\.(3gp|avi|flv|m2ts|m4v|mkv|mov|mp4|mts|ogv|ts|webm|wmv)$/i;

/** What a name suggests. The content decides wherever it can be decoded. */
export function kindByExtension(name: string): RecordingKind | undefined {
  if (AUDIO.test(name)) return 'audio';
  return VIDEO.test(name) ? 'video' : undefined;
}
