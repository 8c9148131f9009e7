import { dirname, join } from 'node:path';
import type { Limits } from '../core/limits.js';
import type { Policy } from '../core/policy.js';
import type { CustomGuard } from '../core/sessions/guards.js';
import { checkPolicy, type Diagnostic, formatDiagnostic, type PolicySource } from '../policy/check.js';
import { withGuards } from '../policy/rules/guards.js';
import { ConfigurationError, type Environment } from '../policy/configuration.js';

export const DEFAULT_POLICY_FILE = 'holdpoint.yaml';

const invalidPolicy = (lines: readonly string[], errors?: readonly Diagnostic[]): ConfigurationError =>
  new ConfigurationError('invalid_policy', lines.join('\n'), errors);

export function defaultStoreLocation(env: Environment, policyFile = DEFAULT_POLICY_FILE): string {
  return env.HOLDPOINT_STORE || join(dirname(policyFile), '.holdpoint', 'state.db');
}

export interface LoadPolicyOptions {
  readonly limits?: Limits;
  /** Guards in code, which run after the policy's own. */
  readonly guards?: readonly CustomGuard[];
  /** Told of each model or tier that is dropped for a fault. */
  readonly warn?: (message: string) => void;
}

/** `loadPolicy`, with the plain data that the policy was made from, and what the check found. */
export function loadPolicyWithDocument(
  source: PolicySource,
  { limits, guards = [], warn }: LoadPolicyOptions = {},
): { policy: Policy; document: unknown; diagnostics: Diagnostic[] } {
  const { policy, document, diagnostics, dropped } = checkPolicy(source, limits);
  if (!policy) {
    const name = 'file' in source ? source.file : ('name' in source && source.name) || 'policy';
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    const lines = errors.map((diagnostic) => formatDiagnostic(name, diagnostic));
    throw invalidPolicy(['The policy cannot be used.', ...lines], errors);
  }
  for (const message of dropped) warn?.(message);
  return { policy: withGuards(policy, guards), document, diagnostics };
}

/** Reads a policy for use. A bad model or tier is dropped with a warning; any other fault throws. */
export function loadPolicy(source: PolicySource, options?: LoadPolicyOptions): Policy {
  return loadPolicyWithDocument(source, options).policy;
}

/** The policy in force. A new one is validated whole before it takes the old one's place. */
export class LivePolicy {
  source: PolicySource;
  current: Policy;
  readonly #options: LoadPolicyOptions;
  #dropped: readonly string[] = [];

  constructor(source: PolicySource, options: LoadPolicyOptions) {
    this.source = source;
    this.#options = options;
    this.current = this.#load(source, false);
  }

  #load(source: PolicySource, isReload: boolean): Policy {
    const dropped: string[] = [];
    const policy = loadPolicy(source, { ...this.#options, warn: (message) => dropped.push(message) });
    // The first load may drop a faulty model or tier. A reload that would drop another is refused.
    const fresh = isReload ? dropped.filter((message) => !this.#dropped.includes(message)) : [];
    if (fresh.length > 0) throw invalidPolicy(['The changed policy is not whole.', ...fresh]);
    // An editor that is saving leaves the file empty for a moment, and an empty policy limits nothing.
    if (
      isReload &&
      'file' in source &&
      policy.hash !== this.current.hash &&
      policy.hash === loadPolicy({ document: {} }).hash
    ) {
      throw invalidPolicy(['The changed policy is empty. To run with no rules, write "version: 1".']);
    }
    for (const message of dropped) this.#options.warn?.(message);
    this.#dropped = dropped;
    return policy;
  }

  /** Throws, and keeps the old policy, if the new one has a fault. */
  reload(source = this.source): void {
    this.current = this.#load(source, true);
    this.source = source;
  }

  get files(): string[] {
    const { catalog_files, tool_files } = this.current;
    return [...('file' in this.source ? [this.source.file] : []), ...catalog_files, ...tool_files];
  }
}
