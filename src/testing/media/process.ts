import type { Outcome } from '../../core/refusal.js';
import type { Context } from '../../engine/context.js';
import { InFlight } from '../../engine/in-flight.js';
import { type MediaReport, processMedia } from '../../media/process.js';
import type { MediaRun } from '../driver.js';

/** `media process`, turned away from the policy's own journal and providers. */
export function processJournal(
  { policy, ...rest }: Context,
  { journal, provider, redo }: MediaRun,
): Promise<Outcome<MediaReport>> {
  const context = { ...rest, policy: { ...policy, media: { ...policy.media, journal } } };
  const gateway = { provider, inFlight: new InFlight(), cooldowns: new Map() };
  return processMedia(context, () => Promise.resolve(gateway), undefined, { redo });
}
