import type { HeaderMap } from './provider.js';

/** An agent that misreads the usual form of a refusal: it retries it, hides it or blames something else. */
export type KnownClient = 'claude-code' | 'codex' | 'opencode';

/** It chooses only the form of a refusal, so a caller gains nothing by posing as another. */
export function clientOf(headers: HeaderMap): KnownClient | undefined {
  const agent = headers['user-agent'] ?? '';
  if (agent.startsWith('claude-cli/') || headers['x-claude-code-session-id']) return 'claude-code';
  if (/^codex/i.test(agent) || /^codex/i.test(headers.originator ?? '') || headers['x-codex-window-id'])
    return 'codex';
  return agent.startsWith('opencode/') ? 'opencode' : undefined;
}
