// Spans are made from committed events. This file is loaded only when a collector is configured.
import {
  type Attributes,
  context as ambient,
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { CallDenied, CallEnded } from '../../core/calls/events.js';
import { totalCounts, wholeInput } from '../../core/calls/usage.js';
import type { AuditedEvent } from '../../core/events.js';
import type { CallKind } from '../../core/plans/guardrails.js';
import type { Policy } from '../../core/policy.js';
import type { ToolsAllowed, ToolsDenied } from '../../core/tools/events.js';

export type TracedEvent = CallDenied | CallEnded | ToolsAllowed | ToolsDenied;

/** The W3C headers that name a caller's span. */
export interface TraceParent {
  readonly traceparent?: string;
  readonly tracestate?: string;
}

interface SpanFacts {
  readonly name: string;
  readonly kind: SpanKind;
  readonly start?: number;
  readonly attributes: Attributes;
  readonly error?: string;
}

const OPERATIONS: Readonly<Record<CallKind, string>> = {
  chat: 'chat',
  embedding: 'embeddings',
  image: 'generate_content',
  transcription: 'transcription',
};

function callSpan(policy: Policy, kind: CallKind, model: string | undefined, more: Attributes): SpanFacts {
  const operation = OPERATIONS[kind];
  const provider = model === undefined ? undefined : policy.models.find(model)?.provider;
  return {
    name: model === undefined ? operation : `${operation} ${model}`,
    kind: SpanKind.CLIENT,
    attributes: {
      'gen_ai.operation.name': operation,
      'gen_ai.provider.name': provider ?? undefined,
      'gen_ai.request.model': model,
      ...more,
    },
  };
}

function endedCall(policy: Policy, { type, hold, facts }: CallEnded): SpanFacts {
  const usage = facts.usage && totalCounts(facts.usage);
  const span = callSpan(policy, hold.kind, hold.model, {
    'gen_ai.usage.input_tokens': usage && wholeInput(usage),
    'gen_ai.usage.output_tokens': usage?.output_tokens,
    'holdpoint.key': hold.key,
    'holdpoint.cost_dollars': Number(facts.cost),
    'holdpoint.cost_estimated': facts.estimated,
  });
  const error = type === 'expiry' ? 'hold_expired' : facts.failed ? 'call_failed' : undefined;
  return { ...span, start: hold.admitted_at, error };
}

function spansOf(policy: Policy, event: TracedEvent): SpanFacts[] {
  if (event.type === 'call') {
    const { request, code } = event.facts;
    return [{ ...callSpan(policy, request.kind ?? 'chat', request.model, {}), error: code }];
  }
  if (event.type !== 'tool_call') return [endedCall(policy, event)];
  return event.facts.tools.map(({ name }) => ({
    name: `execute_tool ${name}`,
    kind: SpanKind.INTERNAL,
    attributes: { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': name },
    error: event.result === 'denied' ? event.facts.code : undefined,
  }));
}

const decisionOf = (event: AuditedEvent): Attributes => ({
  'holdpoint.decision': event.result,
  'holdpoint.rule': event.rule,
  'holdpoint.plan': event.plan,
  'holdpoint.key': event.actor,
  'holdpoint.policy_revision': event.policy.revision ?? undefined,
});

export interface SpanRecorder {
  /** With no `parent`, the span joins the one that is active in this process, or else the one that it inherited. */
  record(policy: Policy, event: TracedEvent, parent?: TraceParent): void;
  /** Sends what is left. */
  close(): Promise<void>;
}

export function openSpanRecorder(
  settings: { readonly url: string; readonly timeoutMillis?: number },
  inherited: TraceParent,
  warn: (message: string) => void,
): SpanRecorder {
  const otlp = new OTLPTraceExporter(settings);
  let isFailing = false;
  const exporter: SpanExporter = {
    export: (spans, done) =>
      otlp.export(spans, (result) => {
        if (result.error && !isFailing)
          warn(
            'Spans could not be exported, and are lost. Check the collector and OTEL_EXPORTER_OTLP_ENDPOINT.',
          );
        isFailing = result.error !== undefined;
        done(result);
      }),
    shutdown: () => otlp.shutdown(),
  };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'holdpoint' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(exporter)],
  });
  const [tracer, propagator] = [provider.getTracer('holdpoint'), new W3CTraceContextPropagator()];
  return {
    record(policy, event, parent) {
      const isActive = !parent && trace.getActiveSpan() !== undefined;
      const callers = isActive
        ? ambient.active()
        : propagator.extract(ROOT_CONTEXT, parent ?? inherited, defaultTextMapGetter);
      // Any request may be the one that finds another's expired hold.
      const within = event.type === 'expiry' ? ROOT_CONTEXT : callers;
      for (const { name, kind, start = event.at, attributes, error } of spansOf(policy, event)) {
        const span = tracer.startSpan(
          name,
          { kind, startTime: new Date(start), attributes: decisionOf(event) },
          within,
        );
        span.setAttributes(attributes);
        if (error !== undefined)
          span.setAttribute('error.type', error).setStatus({ code: SpanStatusCode.ERROR });
        span.end(new Date(event.at));
      }
    },
    // The exporter has warned of a failure already.
    close: () => provider.shutdown().catch(() => undefined),
  };
}
