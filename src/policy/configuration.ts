import type { Diagnostic } from './diagnostic.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The policy or the limits cannot be used, so nothing was started. */
export class ConfigurationError extends Error {
  override readonly name = 'ConfigurationError';
  readonly code: 'invalid_policy' | 'invalid_request';
  readonly diagnostics: readonly Diagnostic[];

  constructor(code: ConfigurationError['code'], message: string, diagnostics: readonly Diagnostic[] = []) {
    super(message);
    this.code = code;
    this.diagnostics = diagnostics;
  }
}
