import type { Ticket } from '../../../core/calls/admit.js';
import type { UsageReport } from '../../../modules/pricing/cost.js';
import { accept, refuse } from '../../../core/refusal.js';
import { plainEvents, readEvents } from '../../stream-reader.js';
import type { OutgoingBody, ReplyFacts, WireFormat } from '../api.js';
import { fieldsOf, type JsonFields, textIn } from '../common/fields.js';
import { errorIn, parseReply, usageIn } from '../common/reply.js';
import { asked } from '../common/request-options.js';
import { webmLength } from './webm.js';

// 6 kbit/s, the lowest rate of Opus.
const LEAST_BYTES_PER_SECOND = 750;

async function longestDuration(file: Blob): Promise<number> {
  const { parseBuffer } = await import('music-metadata');
  const bytes = new Uint8Array(await file.arrayBuffer());
  const metadata = await parseBuffer(bytes, undefined, {
    duration: true,
    skipCovers: true,
  }).catch(() => undefined);
  const declared = metadata?.format.duration ?? 0;
  // Providers round up to a whole second.
  if (declared > 0 && Number.isFinite(declared)) return Math.ceil(declared);
  const { seconds = 0, unreadBytes = file.size } = webmLength(bytes) ?? {};
  return Math.ceil(seconds + unreadBytes / LEAST_BYTES_PER_SECOND);
}

/** A reply may have both a length and tokens, and the model's price decides which count. */
function usageOf({ usage, duration }: JsonFields): UsageReport | undefined {
  const reported = fieldsOf(usage);
  const seconds =
    reported.seconds ??
    reported.prompt_audio_seconds ??
    (typeof duration === 'string' && duration ? Number(duration) : duration);
  // Mistral's total includes the sound, which would pass for output.
  return usageIn({ ...reported, seconds, total_tokens: undefined }) ?? usageIn({ seconds });
}

/** A transcript may also be plain text or subtitles, which report no usage. */
export function readTranscript(text: string): ReplyFacts {
  try {
    const reply = parseReply(text, JSON.parse);
    return errorIn(reply) ?? { usage: usageOf(reply), tools: [] };
  } catch {
    return { tools: [] };
  }
}

export async function encodeForm(form: FormData, { model_id }: Ticket): Promise<OutgoingBody> {
  form.set('model', model_id);
  const encoded = new Response(form);
  return {
    contentType: encoded.headers.get('content-type') ?? '',
    body: new Uint8Array(await encoded.arrayBuffer()),
  };
}

export const openaiTranscriptions: WireFormat = {
  api: 'openai',
  path: '/audio/transcriptions',
  async read(bytes, contentType = '', limits) {
    const form = await new Response(bytes, { headers: { 'content-type': contentType } })
      .formData()
      .catch(() => undefined);
    const [file, ...others] = form?.getAll('file') ?? [];
    if (!form || !(file instanceof Blob) || others.length > 0) {
      return refuse('invalid_request', 'The body must be multipart form data with one "file" and a "model".');
    }
    return accept({
      model: form.get('model'),
      bounds: {
        kind: 'transcription',
        audio_seconds: await longestDuration(file),
        ...asked({ prompt_tokens: Buffer.byteLength(textIn(form.get('prompt'))) || undefined }),
      },
      outgoing: (ticket) => encodeForm(form, ticket),
      readReply: readTranscript,
      readStream: () =>
        readEvents(
          plainEvents(/^transcript\.text\.done$/, 1, ([last = {}]) => usageOf(last)),
          limits.reply_bytes,
        ),
    });
  },
};
