import type { Usage } from '../../../core/calls/usage.js';
import { accept, refuse } from '../../../core/refusal.js';
import type { ComposedCall, Endpoint, EventFormat, ProviderCall, ReplyFacts } from '../api.js';
import { fieldsOf, type JsonFields, textIn } from '../common/fields.js';
import { errorIn, parseReply } from '../common/reply.js';
import { asked } from '../common/request-options.js';
import { usageIn } from '../common/usage.js';
import { plainEvents } from './shared.js';
import { webmLength } from './webm.js';

// 6 kbit/s, the lowest rate of Opus.
const LEAST_BYTES_PER_SECOND = 750;

async function longestDuration(file: Blob): Promise<number> {
  const { parseBuffer } = await import('music-metadata');
  const bytes = new Uint8Array(await file.arrayBuffer());
  const options = { duration: true, skipCovers: true };
  const metadata = await parseBuffer(bytes, undefined, options).catch(() => undefined);
  const declared = metadata?.format.duration ?? 0;
  // Providers round up to a whole second.
  if (declared > 0 && Number.isFinite(declared)) return Math.ceil(declared);
  const { seconds = 0, unreadBytes = file.size } = webmLength(bytes) ?? {};
  return Math.ceil(seconds + unreadBytes / LEAST_BYTES_PER_SECOND);
}

/** A reply may have both a length and tokens, and the model's price decides which count. */
function usageOf({ usage, duration }: JsonFields): Usage | undefined {
  const reported = fieldsOf(usage);
  const seconds =
    reported.seconds ??
    reported.prompt_audio_seconds ??
    (typeof duration === 'string' && duration ? Number(duration) : duration);
  // Mistral's total includes the sound, which would pass for output.
  return usageIn({ ...reported, seconds, total_tokens: undefined }) ?? usageIn({ seconds });
}

/** A transcript may also be plain text or subtitles, which report no usage. */
function readReply(text: string): ReplyFacts {
  try {
    const reply = parseReply(text, JSON.parse);
    return errorIn(reply) ?? { usage: usageOf(reply) };
  } catch {
    return {};
  }
}

const events = (): EventFormat => plainEvents(/^transcript\.text\.done$/, 1, ([usage]) => usageOf({ usage }));

function callWith(form: FormData): ProviderCall {
  return {
    async outgoing({ model_id }) {
      form.set('model', model_id);
      const encoded = new Response(form);
      const contentType = encoded.headers.get('content-type') ?? '';
      return { contentType, body: new Uint8Array(await encoded.arrayBuffer()) };
    },
    readReply,
    events,
  };
}

export const transcriptions: Endpoint = {
  path: '/audio/transcriptions',
  async read(bytes, contentType = '') {
    const form = await new Response(bytes, { headers: { 'content-type': contentType } })
      .formData()
      .catch(() => undefined);
    const [file, ...others] = form?.getAll('file') ?? [];
    if (!form || !(file instanceof Blob) || others.length > 0) {
      return refuse('invalid_request', 'The body must be multipart form data with one "file" and a "model".');
    }
    const options = asked({ prompt_tokens: Buffer.byteLength(textIn(form.get('prompt'))) || undefined });
    const bounds = { kind: 'transcription', audio_seconds: await longestDuration(file), ...options } as const;
    return accept({ model: form.get('model'), bounds, ...callWith(form) });
  },
};

export function composeTranscription(flac: Uint8Array): ComposedCall {
  const form = new FormData();
  form.set('file', new Blob([flac], { type: 'audio/flac' }), 'audio.flac');
  form.set('response_format', 'json');
  return {
    path: transcriptions.path,
    ...callWith(form),
    readOutput: ({ text }) => ({ text: typeof text === 'string' ? text : undefined, truncated: false }),
  };
}
