import { ConfigurationError, loadPolicy, type LoadPolicyOptions } from './configure.js';
import type { Policy } from '../core/policy.js';
import type { PolicySource } from '../policy/check.js';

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
    // At the start, part of a policy is better than none. Later, the old one is better than part of a new one.
    const fresh = isReload ? dropped.filter((message) => !this.#dropped.includes(message)) : [];
    if (fresh.length > 0)
      throw new ConfigurationError(
        'invalid_policy',
        ['The changed policy is not whole.', ...fresh].join('\n'),
      );
    // An editor that is saving leaves the file empty for a moment, and an empty policy limits nothing.
    if (
      isReload &&
      'file' in source &&
      policy.hash !== this.current.hash &&
      policy.hash === loadPolicy({ document: {} }).hash
    ) {
      throw new ConfigurationError(
        'invalid_policy',
        'The changed policy is empty. To run with no rules, write "version: 1".',
      );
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
    return [...('file' in this.source ? [this.source.file] : []), ...this.current.catalog_files];
  }
}
