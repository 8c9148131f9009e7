import * as z from 'zod';
import { checkInput } from '../core/input.js';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.js';
import { accept, mapOutcome, type Outcome } from '../core/refusal.js';
import { ConfigurationError, type Environment } from '../policy/configuration.js';

/** Applies `text`, such as "audit_entries=200000,file_bytes=8000000", and then `overrides`. */
export function overrideLimits(base: Limits, text: string, overrides: Partial<Limits>): Outcome<Limits> {
  const pairs = text.split(',').filter((pair) => pair.trim() !== '');
  if (pairs.length + Object.keys(overrides).length === 0) return accept(base);
  const typed = pairs.map((pair): [string, unknown] => {
    const [name = '', value = ''] = pair.split(/=(.*)/s).map((part) => part.trim());
    return [name, /^\d+$/.test(value) ? Number(value) : value];
  });
  const limits = { ...base, ...Object.fromEntries(typed), ...overrides };
  const schema = z.strictObject({
    ...Object.fromEntries(Object.keys(base).map((name) => [name, z.int().min(1)])),
    inflight_bytes: z.int().min(0),
  });
  return mapOutcome(checkInput('HOLDPOINT_LIMITS', schema, limits), () => limits);
}

export function limitsFrom(env: Environment, overrides: Partial<Limits> = {}): Limits {
  const limits = overrideLimits(DEFAULT_LIMITS, env.HOLDPOINT_LIMITS ?? '', overrides);
  if (limits.ok) return limits.value;
  throw new ConfigurationError('invalid_request', limits.error.message);
}
