import type { Refusal, RefusalCode } from '../../core/refusal.js';

/** A refusal, or a fault of our own that is reported in the same shape. */
export type WireError = Omit<Refusal, 'code'> & { readonly code: RefusalCode | 'internal_error' };

// Anthropic's list of error types is fixed and OpenAI's is not, so every API gets Anthropic's.
const TYPES: Partial<Record<WireError['code'], string>> = {
  budget_exhausted: 'billing_error',
  budget_held: 'rate_limit_error',
  capability_blocked: 'invalid_request_error',
  conflict: 'invalid_request_error',
  context_too_large: 'invalid_request_error',
  internal_error: 'api_error',
  invalid_key: 'authentication_error',
  invalid_request: 'invalid_request_error',
  not_found: 'not_found_error',
  overloaded: 'overloaded_error',
  price_unknown: 'billing_error',
  provider_unavailable: 'api_error',
  rate_limited: 'rate_limit_error',
  store_unavailable: 'api_error',
  too_large: 'request_too_large',
  unknown_model: 'not_found_error',
  unknown_tier: 'not_found_error',
};

export const errorType = ({ code }: WireError): string => TYPES[code] ?? 'permission_error';

const PASSING = new Set<string>([
  'budget_held',
  'rate_limited',
  'overloaded',
  'provider_unavailable',
  'store_unavailable',
  'internal_error',
]);

/** Whether the same request may pass later, with nobody's help. */
export const clearsByItself = ({ code }: Pick<WireError, 'code'>): boolean => PASSING.has(code);
