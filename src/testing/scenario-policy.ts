import { dirname, resolve } from 'node:path';
import { loadPolicyWithDocument } from '../app/configure.js';
import type { Limits } from '../core/limits.js';
import type { Policy } from '../core/policy.js';
import type { CustomGuard } from '../core/sessions/guards.js';
import { type Diagnostic, formatDiagnostic, type PolicySource } from '../policy/check.js';
import { ConfigurationError } from '../policy/configuration.js';
import { merge } from './merge.js';

/** A policy together with the data that it was made from, so that a scenario can vary it. */
export interface ScenarioPolicy {
  readonly policy: Policy;
  readonly source: { readonly document: unknown; readonly directory: string };
  readonly guards: readonly CustomGuard[];
  /** What fails `holdpoint check`, although the rest of the policy serves: a dropped entry or a blocked tier. */
  readonly faults: readonly Diagnostic[];
  /** What the scenario has changed so far. A rule that it replaced is not the policy's own. */
  readonly changes: readonly unknown[];
}

export function readScenarioPolicy(
  source: PolicySource,
  limits: Limits,
  guards: readonly CustomGuard[],
): ScenarioPolicy {
  const { policy, document, diagnostics } = loadPolicyWithDocument(source, { limits, guards });
  const directory = resolve('file' in source ? dirname(source.file) : (source.directory ?? '.'));
  const faults = diagnostics.filter(({ severity }) => severity !== 'warning');
  return { policy, source: { document, directory }, guards, faults, changes: [] };
}

export function failedCheck(file: string, { faults }: ScenarioPolicy): ConfigurationError {
  const lines = faults.map((fault) => formatDiagnostic(file, fault));
  return new ConfigurationError('invalid_policy', [`${file} fails the check.`, ...lines].join('\n'), faults);
}

export function amendPolicy(before: ScenarioPolicy, change: unknown, limits: Limits): ScenarioPolicy {
  const source = { ...before.source, document: merge(before.source.document, change) };
  return {
    ...readScenarioPolicy(source, limits, before.guards),
    source,
    changes: [...before.changes, change],
  };
}
