import { type HoldpointOptions, type OpenedHoldpoint, openParts } from './app/open.js';
import { startRetention } from './app/retention.js';
import { type ListenOptions, serveContext } from './app/serve-context.js';
import type { Listening } from './server/listen.js';
import { loggerOn } from './server/log.js';
import { createMetrics } from './server/metrics.js';
import { watchFiles } from './app/watch-files.js';

export interface ServeOptions extends HoldpointOptions, ListenOptions {}

export interface Server extends Listening {
  /** The library, on the server's own policy and store. */
  readonly holdpoint: OpenedHoldpoint;
  /** Reads the policy again now. A bad one is logged, and the old one goes on serving. */
  reloadPolicy(): void;
}

/** Starts the gateway and the RPC interface, and follows changes to the policy's files. */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  const [log, metrics] = [loggerOn(options.log), createMetrics()];
  const { holdpoint, context, policy } = openParts({
    actor: 'server',
    warn: (message) => log.warn(message),
    ...options,
  });

  function reloadPolicy(): void {
    const before = policy.current.hash;
    try {
      policy.reload();
      if (policy.current.hash === before) return;
      metrics.reloads.inc({ result: 'applied' });
      log.info({ revision: policy.current.revision, hash: policy.current.hash }, 'policy reloaded');
    } catch (error) {
      metrics.reloads.inc({ result: 'refused' });
      log.error(
        { error: error instanceof Error ? error.message : error },
        'the changed policy was refused; the old one goes on serving',
      );
    }
  }

  let listening: Listening;
  try {
    // A store that cannot be opened should stop the start, rather than fail every request.
    await context().store.list('key', { limit: 1 });
    listening = await serveContext(context, options, { log, metrics });
  } catch (error) {
    await holdpoint.close();
    throw error;
  }
  for (const [provider, { api_key_env }] of policy.current.providers) {
    if (api_key_env && !(options.env ?? process.env)[api_key_env])
      log.warn({ provider }, `${api_key_env} is not set, so calls to this provider will fail`);
  }
  const stopWatching = watchFiles(() => policy.files, reloadPolicy);
  const stopRetention = startRetention(context, log);
  async function close(): Promise<void> {
    stopWatching();
    await stopRetention();
    await listening.close();
    await holdpoint.close();
  }
  let closing: Promise<void> | undefined;
  return { ...listening, holdpoint, reloadPolicy, close: () => (closing ??= close()) };
}
