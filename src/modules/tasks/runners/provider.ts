import { callModel } from '../../../gateway/call-model.js';
import type { Gateway } from '../../../gateway/gateway.js';
import { type Runner, withinCap } from './runner.js';

/** Sends a task's prompt to its model's provider, under the hold that was made with its claim. */
export function providerRunner(gateway: Gateway): Runner {
  return async ({ task, request, admitted }, { context, signal, max_output_bytes }) => {
    const result = await callModel(context, gateway, {
      request,
      admitted,
      signal,
      input: { text: task.prompt },
    });
    if (result.kind === 'refused') return result;
    if (result.kind !== 'answer') {
      const { kind, code, message, after_milliseconds } = result;
      const error = { code, message };
      return kind === 'outage' ? { kind: 'transient', error, after_milliseconds } : { kind: 'final', error };
    }
    const { text, truncated, model } = result;
    if (text !== undefined)
      return withinCap({ kind: 'completed', result: text, truncated, model }, max_output_bytes);
    const error = { code: 'provider_unavailable', message: "The provider's reply holds no answer." };
    return { kind: 'transient', error };
  };
}
