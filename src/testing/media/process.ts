import type { Outcome } from '../../core/refusal.js';
import type { Context } from '../../engine/context.js';
import { InFlight } from '../../engine/in-flight.js';
import { type MediaReport, processMedia } from '../../modules/media/process.js';
import type { Provider } from '../../gateway/provider.js';

/** A journal and a provider, which take the place of the policy's. */
export interface MediaRun {
  readonly journal: string;
  readonly provider: Provider;
  readonly redo?: boolean;
}

/** Runs `media process` on the given journal and provider, never on the policy's. */
export function processJournal(
  { policy, ...rest }: Context,
  { journal, provider, redo }: MediaRun,
): Promise<Outcome<MediaReport>> {
  const context = { ...rest, policy: { ...policy, media: { ...policy.media, journal } } };
  const gateway = { provider, inFlight: new InFlight(), cooldowns: new Map(), seenInputs: new Map() };
  return processMedia(context, () => Promise.resolve(gateway), undefined, { redo });
}
