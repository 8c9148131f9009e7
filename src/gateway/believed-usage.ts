import { totalCounts, type Usage, wholeInput } from '../core/calls/usage.js';

/** What the gateway knows of a chat call without its provider's word. */
interface Observed {
  /** The most tokens that the request can have. */
  readonly inputBound: number;
  /** An estimate of the input from its bytes and its time, within that bound. */
  readonly inputTokens: number;
  readonly outputBytes: number;
  /** An estimate of the output from its bytes and its time, within its limit. */
  readonly outputTokens: number;
}

// Hosted tools run a model many times over, but never this much. Such a count is an overflow or a placeholder.
const MOST_TOKENS = 10_000_000;
const MOST_TIMES_INPUT = 100;
// A few words of output, or a few lines of input, cost too little to turn a charge into an estimate.
const FEW_OUTPUT_BYTES = 20;
const FEW_INPUT_TOKENS = 1000;

/** A reply's usage, with an estimate in place of a zero that cannot be true. Nothing, if a count is absurd. */
export function believedUsage(usage: Usage, observed: Observed): Usage | undefined {
  const total = totalCounts(usage);
  const [input, output] = [wholeInput(total), total.output_tokens];
  if (Math.max(input, output ?? 0) > Math.max(MOST_TOKENS, MOST_TIMES_INPUT * observed.inputBound))
    return undefined;
  // A relay that answers from its own cache counts nothing, and says what that cost.
  if (usage.provider_cost !== undefined) return usage;
  const lacksOutput = output === 0 && observed.outputBytes > FEW_OUTPUT_BYTES;
  const hasAnswered = Boolean(output) || observed.outputBytes > 0;
  const lacksInput = input === 0 && (lacksOutput || (hasAnswered && observed.inputBound > FEW_INPUT_TOKENS));
  if (!lacksInput && !lacksOutput) return usage;
  return {
    ...usage,
    ...(lacksInput && { input_tokens: observed.inputTokens }),
    ...(lacksOutput && { output_tokens: observed.outputTokens }),
    estimated: true,
  };
}
