import type { Ticket } from '../../core/calls/admit.js';
import type { Usage } from '../../core/costs/cost.js';
import { accept, refuse } from '../../core/refusal.js';
import { plainEvents, readEvents } from './event-stream.js';
import type { OutgoingBody, ReplyFacts, WireFormat } from './format.js';
import { fieldsOf, type JsonFields, parseReply, usageIn } from './reply.js';

// 6 kbit/s, the lowest rate of Opus.
const LEAST_BYTES_PER_SECOND = 750;

async function longestDuration(file: Blob): Promise<number> {
  const { parseBuffer } = await import('music-metadata');
  const metadata = await parseBuffer(new Uint8Array(await file.arrayBuffer()), undefined, {
    duration: true,
    skipCovers: true,
  }).catch(() => undefined);
  const declared = metadata?.format.duration ?? 0;
  // Providers round up to a whole second.
  return Math.ceil(declared > 0 && Number.isFinite(declared) ? declared : file.size / LEAST_BYTES_PER_SECOND);
}

function usageOf({ usage, duration }: JsonFields): Usage | undefined {
  const seconds =
    fieldsOf(usage).seconds ?? (typeof duration === 'string' && duration ? Number(duration) : duration);
  return usageIn(seconds === undefined ? usage : { seconds });
}

/** A transcript may also be plain text or subtitles, which report no usage. */
export function readTranscript(text: string): ReplyFacts {
  try {
    return { usage: usageOf(parseReply(text, JSON.parse)), tools: [] };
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
      bounds: { kind: 'transcription', audio_seconds: await longestDuration(file) },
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
