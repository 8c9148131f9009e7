import type { Refused } from '../core/refusal.js';
import type { Attempt } from './attempt.js';
import type { ProviderReply, StreamEvent, StreamReader } from './wire.js';

async function* eventsIn(
  chunks: AsyncIterable<Uint8Array>,
  reader: StreamReader,
): AsyncGenerator<StreamEvent[]> {
  for await (const chunk of chunks) yield reader.read(chunk);
  yield reader.end();
}

/**
 * Passes a stream on as it arrives, reading no faster than the client does. Under tool rules, everything
 * from the first part of a tool call waits, in order, until the calls are whole and checked. The last event
 * always waits for the settlement, so a client that has seen it can trust the books.
 */
export async function* relay(
  attempt: Attempt,
  reply: ProviderReply,
  reader: StreamReader,
): AsyncGenerator<string> {
  const { toolRules } = attempt.admitted;
  const scrub = reply.scrub;
  // Only a reply that may be withheld has to be kept, to be sent again whole.
  let sent = '';
  let waiting = '';
  let refused: Refused | undefined;
  try {
    let end: StreamEvent | undefined;
    for await (const events of eventsIn(reply.body, reader)) {
      let ready = '';
      for (const event of events) {
        if (end) break;
        if (event.kind === 'last' || event.kind === 'failure') end = event;
        else if (event.kind !== 'keepalive' && (waiting || (event.kind === 'tool' && toolRules !== 'none')))
          waiting += event.text;
        else ready += event.text;
      }
      if (toolRules === 'confirmations') sent += ready;
      attempt.checkSize(sent.length + waiting.length);
      if (ready) yield scrub(ready);
      if (end) break;
    }
    if (!end) throw new Error('its stream ended before the reply did');
    if (end.kind === 'failure') {
      await attempt.fail({ usage: reader.facts().usage });
      yield scrub(end.text);
      return;
    }
    const rest = waiting + end.text;
    ({ refused } = await attempt.finish(reader.facts(), () => ({
      status: reply.status,
      headers: attempt.headersFor(reply),
      body: scrub(sent + rest),
    })));
    if (!refused && rest) yield scrub(rest);
  } catch (error) {
    refused = attempt.unavailable(error);
  } finally {
    await attempt.fail({ usage: reader.facts().usage });
  }
  if (!refused) return;
  attempt.exchange.request.observer?.cutShort(refused.error);
  yield scrub(reader.errorEvent(refused.error));
}
