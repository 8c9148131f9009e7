import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { Busboy, type BusboyHeaders, type BusboyInstance } from '@fastify/busboy';
import { describeError } from '../core/errors.js';
import { howToRaise, type Limits } from '../core/limits.js';
import { checkDay, checkSegment, quoted } from '../modules/media/domain/names.js';
import type { Receipt, Upload } from '../modules/media/upload.js';
import { accept, type Outcome, type Refused, refuse } from '../core/refusal.js';
import type { Context } from '../engine/context.js';

export type OpenUpload = (context: Context) => Promise<Upload>;
type Fields = ReadonlyMap<string, string>;

const FIELD_LIMITS = { fields: 100, fieldSize: 1024 };

const malformed = (fact: string): Refused =>
  refuse('invalid_request', `${fact} Send multipart/form-data with "day", "segment" and "files".`);

function parserFor({ headers }: IncomingMessage, limits: Limits): BusboyInstance | undefined {
  if (!/^multipart\/form-data\b/i.test(headers['content-type'] ?? '')) return undefined;
  try {
    return new Busboy({
      headers: headers as BusboyHeaders,
      // A name with a folder in it is refused, and not quietly turned into another name.
      preservePath: true,
      limits: { ...FIELD_LIMITS, fileSize: limits.upload_bytes, files: limits.upload_files },
    });
  } catch {
    return undefined;
  }
}

/** Streams the form's files into `upload`. However it ends, nothing is still being written by then. */
async function readForm(
  request: IncomingMessage,
  parser: BusboyInstance,
  upload: Upload,
  { upload_bytes, upload_files }: Limits,
): Promise<Outcome<Fields>> {
  const fields = new Map<string, string>();
  const streams: Readable[] = [];
  const writes: Promise<void>[] = [];
  try {
    return await new Promise<Outcome<Fields>>((end, fail) => {
      const broken = (error: unknown): void => end(malformed(`The form is broken: ${describeError(error)}.`));
      const hungUp = (): void => (request.complete ? undefined : broken('the sender hung up'));
      parser.on('field', (name, value) => {
        if (name === 'files') end(malformed('One of the "files" has no file name.'));
        if ((name === 'day' || name === 'segment') && (fields.get(name) ?? value) !== value)
          end(malformed(`The form has two values for "${name}".`));
        fields.set(name, value);
      });
      parser.on('file', (field: string | undefined, stream, name: string | undefined = '') => {
        streams.push(stream.on('error', broken));
        if (field !== 'files') return end(malformed(`The form has a file under ${quoted(field ?? '')}.`));
        const tooLarge = `The file ${quoted(name)} exceeds ${upload_bytes} bytes. ${howToRaise('upload_bytes')}`;
        stream.on('limit', () => end(refuse('too_large', tooLarge)));
        writes.push(upload.add(name, stream).catch(fail));
      });
      const tooMany = `The upload has more than ${upload_files} files. ${howToRaise('upload_files')}`;
      parser.on('filesLimit', () => end(refuse('too_large', tooMany)));
      parser.on('fieldsLimit', () => end(malformed(`The form has over ${FIELD_LIMITS.fields} fields.`)));
      parser.on('error', broken);
      parser.on('finish', () => void Promise.all(writes).then(() => end(accept(fields))));
      if (request.destroyed) broken('the sender hung up');
      request.on('close', hungUp).on('error', broken).pipe(parser);
    });
  } finally {
    // The rest is read and dropped, or a sender that is still writing would never see the refusal.
    request.unpipe(parser).resume();
    parser.removeAllListeners('file');
    for (const stream of streams) stream.destroy();
    await Promise.all(writes);
  }
}

/** `POST /ingest`. The caller's name is the folder that it writes to. */
export async function ingest(
  context: Context,
  openUpload: OpenUpload,
  request: IncomingMessage,
): Promise<Outcome<Receipt>> {
  const parser = parserFor(request, context.limits);
  if (!parser) return malformed('The body is not a multipart form.');
  const upload = await openUpload(context);
  try {
    const form = await readForm(request, parser, upload, context.limits);
    if (!form.ok) return form;
    const [day, segment] = [checkDay(form.value.get('day')), checkSegment(form.value.get('segment'))];
    if (!day.ok) return day;
    if (!segment.ok) return segment;
    return await upload.publish({ day: day.value, key: context.caller.name, segment: segment.value });
  } finally {
    await upload.discard();
  }
}
