import { dirname, resolve } from 'node:path';
import { loadPolicyWithDocument } from '../app/configure.js';
import { isMapping } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import type { Policy } from '../core/policy.js';
import type { CustomGuard } from '../core/sessions/guards.js';
import type { PolicySource } from '../policy/check.js';

/** A policy together with the data that it was made from, so that a scenario can vary it. */
export interface ScenarioPolicy {
  readonly policy: Policy;
  readonly source: { readonly document: unknown; readonly directory: string };
  readonly guards: readonly CustomGuard[];
  /** What the scenario has changed so far. A rule that it replaced is not the policy's own. */
  readonly changes: readonly unknown[];
}

export function readScenarioPolicy(
  source: PolicySource,
  limits: Limits,
  guards: readonly CustomGuard[],
): ScenarioPolicy {
  const { policy, document } = loadPolicyWithDocument(source, { limits, guards });
  const directory = resolve('file' in source ? dirname(source.file) : (source.directory ?? '.'));
  return { policy, source: { document, directory }, guards, changes: [] };
}

/** Mappings merge key by key, a null removes its key, and anything else replaces. */
export function merge(base: unknown, change: unknown): unknown {
  if (!isMapping(change)) return change;
  const merged = new Map(Object.entries(isMapping(base) ? base : {}));
  for (const [key, value] of Object.entries(change)) {
    if (value === null) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

export function amendPolicy(before: ScenarioPolicy, change: unknown, limits: Limits): ScenarioPolicy {
  const { source, guards, changes } = before;
  return {
    ...readScenarioPolicy({ ...source, document: merge(source.document, change) }, limits, guards),
    changes: [...changes, change],
  };
}
