// Keeping a stream's connection open while the stream is held back.
import { accept, type Refusal, refuse } from '../core/refusal.js';
import { STORE_IS_AWAY, StoreUnavailableError } from '../engine/store.js';
import { clientOf } from './clients.js';
import { keepAliveEvent } from './stream-reader.js';
import type { StreamReader, WireCall, WireFormat } from './apis/api.js';
import type { GatewayOutcome } from './gateway.js';
import type { HeaderMap } from './provider.js';

// Half of the ten seconds that is promised, to allow for a busy process.
const KEEP_ALIVE_MILLISECONDS = 5000;
const LONGEST_QUOTE = 500;

/** What `work` gives, or nothing if it takes longer than a stream may stay silent. */
function beforeSilence<T>(work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), KEEP_ALIVE_MILLISECONDS);
  });
  return Promise.race([work, silence]).finally(() => clearTimeout(timer));
}

/** Fills each silence of a stream, so that neither its client nor a proxy gives up on it. */
export async function* keptAlive(
  parts: AsyncGenerator<string>,
  { path }: WireFormat,
): AsyncGenerator<string> {
  let hasBegun = false;
  try {
    for (let next = parts.next(); ;) {
      const part = await beforeSilence(next);
      if (part?.done) return;
      hasBegun ||= part?.value.includes('data:') ?? false;
      yield part?.value ?? keepAliveEvent(path, hasBegun);
      if (part) next = parts.next();
    }
  } finally {
    await parts.return(undefined);
  }
}

interface HeldRequest {
  readonly format: WireFormat;
  readonly headers: HeaderMap;
  readonly onStreamRefused?: (refusal: Refusal) => void;
}

/** The stream that an answer turns out to be. Its status was sent long ago, so a failure becomes an error event. */
async function* eventual(
  answer: Promise<GatewayOutcome>,
  reader: StreamReader,
  request: HeldRequest,
): AsyncGenerator<string, void> {
  yield keepAliveEvent(request.format.path, false);
  let outcome = await answer.catch((error: unknown): GatewayOutcome => {
    if (error instanceof StoreUnavailableError) return refuse('store_unavailable', STORE_IS_AWAY);
    throw error;
  });
  if (outcome.ok) {
    const { status, headers, body } = outcome.value;
    if (typeof body !== 'string' || (status < 300 && headers['content-type']?.includes('event-stream'))) {
      yield* typeof body === 'string' ? [body] : body;
      return;
    }
    outcome = refuse(
      'provider_unavailable',
      `The provider answered ${status}: ${body.slice(0, LONGEST_QUOTE)}`,
    );
  }
  if (outcome.ok) return;
  request.onStreamRefused?.(outcome.error);
  yield reader.errorEvent(outcome.error, clientOf(request.headers));
}

/** Gives `work`'s answer. A request for a stream that waits long before it has one gets its stream opened early. */
export async function openedIfHeld(
  wire: WireCall,
  request: HeldRequest,
  work: (onWait?: () => void) => Promise<GatewayOutcome>,
): Promise<GatewayOutcome> {
  if (!wire.streams) return work();
  let onWait: (() => void) | undefined;
  const waiting = new Promise<void>((resolve) => (onWait = resolve));
  const answer = work(onWait);
  await Promise.race([answer, waiting]);
  const body = (): AsyncIterable<string> =>
    keptAlive(eventual(answer, wire.readStream(), request), request.format);
  return (
    (await beforeSilence(answer)) ??
    accept({ status: 200, headers: { 'content-type': 'text/event-stream' }, body: body() })
  );
}
