import type { Refusal, Refused } from '../core/refusal.js';
import type { ToolRules } from '../core/tools/tool-calls.js';
import type { KnownClient } from './clients.js';
import type { ReplyEvent, StreamReader } from './apis/api.js';
import type { ProviderReply } from './provider.js';

/** What the relay needs of the call that a stream belongs to. */
export interface StreamedCall {
  readonly toolRules: ToolRules;
  readonly client?: KnownClient;
  /** Throws if this much of a reply may not be kept in memory. */
  checkSize(bytes: number): void;
  /** Settles the whole reply and checks its tool calls. `text` is kept if they must wait for approval. */
  finish(text: string): Promise<Refused | undefined>;
  /** Settles a stream that ended early. It does nothing once the call is settled. */
  fail(): Promise<void>;
  unavailable(cause: unknown): Refused;
  onRefused?(refusal: Refusal): void;
}

async function* eventsIn(
  chunks: AsyncIterable<Uint8Array>,
  reader: StreamReader,
): AsyncGenerator<ReplyEvent[]> {
  for await (const chunk of chunks) yield reader.read(chunk);
  yield reader.end();
}

/**
 * Passes a stream on as it arrives, reading no faster than the client does. Under tool rules, everything
 * from the first part of a tool call waits, in order, until the calls are whole and checked. The last event
 * always waits for the settlement, so a client that has seen it reads an up-to-date spend.
 */
export async function* relay(
  call: StreamedCall,
  { body, scrub }: ProviderReply,
  reader: StreamReader,
): AsyncGenerator<string> {
  const { toolRules } = call;
  // What was sent is kept only if the reply may be withheld, since it is then redelivered whole.
  let sent = '';
  let waiting = '';
  let refused: Refused | undefined;
  try {
    let end: ReplyEvent | undefined;
    for await (const events of eventsIn(body, reader)) {
      let ready = '';
      for (const event of events) {
        if (end) break;
        if (event.kind === 'last' || event.kind === 'failure') end = event;
        else if (event.kind !== 'keepalive' && (waiting || (event.kind === 'tool' && toolRules !== 'none')))
          waiting += event.text;
        else ready += event.text;
      }
      if (toolRules === 'confirmations') sent += ready;
      call.checkSize(sent.length + waiting.length);
      if (ready) yield scrub(ready);
      if (end) break;
    }
    if (!end) throw new Error('its stream ended before the reply did');
    if (end.kind === 'failure') {
      await call.fail();
      yield scrub(end.text);
      return;
    }
    const rest = waiting + end.text;
    refused = await call.finish(sent + rest);
    if (!refused && rest) yield scrub(rest);
  } catch (error) {
    refused = call.unavailable(error);
  } finally {
    await call.fail();
  }
  if (!refused) return;
  call.onRefused?.(refused.error);
  yield scrub(reader.errorEvent(refused.error, call.client));
}
