import type { UsageReport } from '../../../modules/pricing/cost.js';
import { wholeInput } from '../../../core/calls/usage.js';
import { isMapping } from '../../../core/json.js';
import type { StreamProgress } from '../api.js';
import { fieldsOf, itemsOf } from './fields.js';
import { parseReply, usageIn } from './reply.js';

// Labels and opaque blobs, which the model did not write.
const NOT_OUTPUT = new Set(['type', 'role', 'id', 'format', 'signature', 'stop_reason']);

function textBytes(delta: unknown): number {
  let bytes = 0;
  for (const unread = [delta]; unread.length > 0;) {
    const part = unread.pop();
    if (typeof part === 'string') bytes += Buffer.byteLength(part);
    else if (Array.isArray(part) || isMapping(part))
      for (const [key, value] of Object.entries(part)) if (!NOT_OUTPUT.has(key)) unread.push(value);
  }
  return bytes;
}

/** What a stream has shown of its usage so far. All three chat APIs send their output in a `delta`. */
export class ProgressMeter implements StreamProgress {
  input: UsageReport | undefined;
  output_bytes = 0;

  add(data: string): void {
    if (!/"(delta|message_start)"/.test(data)) return;
    const { type, message, delta, choices } = parseReply(data, JSON.parse);
    this.output_bytes += textBytes([delta, itemsOf(choices).map((choice) => choice.delta)]);
    if (type !== 'message_start') return;
    const usage = usageIn(fieldsOf(message).usage);
    // Some servers open with zeros, and count only at the end.
    if (usage && wholeInput(usage) > 0) this.input = usage;
  }
}
