import { Counter, Histogram, Registry } from 'prom-client';

export interface Metrics {
  readonly registry: Registry;
  readonly decisions: Counter<'route' | 'code'>;
  readonly spend: Counter<'model' | 'estimated'>;
  readonly seconds: Histogram<'route'>;
  readonly reloads: Counter<'result'>;
}

/** No label holds a caller's text, so the number of series stays bounded. */
export function createMetrics(): Metrics {
  const registry = new Registry();
  const counter = <Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> =>
    new Counter({ name: `holdpoint_${name}_total`, help, labelNames, registers: [registry] });
  return {
    registry,
    decisions: counter('decisions', 'Requests by route, and "allowed" or the code of the refusal.', [
      'route',
      'code',
    ]),
    spend: counter('spend_dollars', 'US dollars charged for calls through this server.', [
      'model',
      'estimated',
    ]),
    reloads: counter('policy_reloads', 'Changes of the policy, "applied" or "refused".', ['result']),
    seconds: new Histogram({
      name: 'holdpoint_request_seconds',
      help: 'Time from a request to the end of its reply.',
      labelNames: ['route'],
      buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5, 10, 30, 120, 600],
      registers: [registry],
    }),
  };
}
