import type { Logger } from 'pino';
import { describeError } from '../../core/errors.js';
import type { Context } from '../../engine/context.js';
import type { Environment } from '../../policy/configuration.js';
import { type DeliveryAttempt, deliverSome, tidyOutbox } from './deliver.js';
import type { Receiver } from './domain/receiver.js';
import { openSender } from './send.js';

const LOOK_MILLISECONDS = 500;
/** With no receivers, there are only the messages of commands that had no policy to clear away. */
const IDLE_LOOK_MILLISECONDS = 60_000;
/** How long a stopping server waits for a receiver's answer. */
const GRACE_MILLISECONDS = 1000;

interface DeliveryParts {
  readonly context: () => Context;
  readonly env: Environment;
  readonly url: string;
  readonly log: Logger;
  readonly onAttempt: (attempt: DeliveryAttempt) => void;
}

/** Sends the outbox until the result is called. Each receiver has its own lane, so a slow one delays no other. */
export function startDeliveries({ context, env, url, log, onAttempt }: DeliveryParts): () => Promise<void> {
  const sender = openSender(env, context().clock, url);
  const lanes = new Map<string, Promise<void>>();
  let [isStopping, isFailing, lookedAt] = [false, false, performance.now()];

  function inLane(name: string, work: () => Promise<void>): void {
    if (lanes.has(name)) return;
    const done = work().then(
      () => void (isFailing = false),
      (error: unknown) => {
        if (!isFailing) log.warn({ error: describeError(error) }, 'the outbox could not be sent');
        isFailing = true;
      },
    );
    lanes.set(
      name,
      done.finally(() => lanes.delete(name)),
    );
  }

  async function drain(name: string): Promise<void> {
    const current = (): Receiver | undefined =>
      context().policy.notify.find(({ url_env }) => url_env === name);
    for (let receiver; !isStopping && (receiver = current());) {
      const attempts = await deliverSome(context(), receiver, sender.send);
      if (attempts.length === 0) return;
      for (const attempt of attempts) {
        onAttempt(attempt);
        if (attempt.error !== null)
          log[attempt.result === 'failed' ? 'error' : 'warn'](attempt, 'webhook not delivered');
      }
    }
  }

  const timer = setInterval(() => {
    const { notify } = context().policy;
    if (notify.length === 0 && performance.now() - lookedAt < IDLE_LOOK_MILLISECONDS) return;
    lookedAt = performance.now();
    inLane('', () => tidyOutbox(context()));
    for (const { url_env } of notify) inLane(url_env, () => drain(url_env));
  }, LOOK_MILLISECONDS).unref();

  return async () => {
    isStopping = true;
    clearInterval(timer);
    const impatience = setTimeout(() => void sender.close(), GRACE_MILLISECONDS);
    await Promise.all(lanes.values());
    clearTimeout(impatience);
    await sender.close();
  };
}
