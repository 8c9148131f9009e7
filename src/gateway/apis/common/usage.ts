// Hosts that relay one vendor's models in another's API mix their fields, so one reader takes them all.
import { amend } from '../../../core/amend.js';
import type { Pass, UsageReport } from '../../../modules/pricing/cost.js';
import { LONGEST_OPTION, type RateOptions, STANDARD } from '../../../modules/pricing/options.js';
import { describeValue, faultAt, type PlacedFault, withoutPlace } from '../../../core/faults.js';
import { isMapping } from '../../../core/json.js';
import { dollars, type Dollars, parseMoney } from '../../../core/money.js';
import { accept, type Outcome, refuseInput } from '../../../core/refusal.js';
import { fieldsOf, itemsOf, type JsonFields, textIn } from './fields.js';

/** Reads the count under a key, or under an `inner` key of that. It notes a fault if that is no count. */
type Counter = (key: string, inner?: string) => number | undefined;

function counterOf(usage: JsonFields, faults: PlacedFault[]): Counter {
  return (key, inner) => {
    const value = inner === undefined ? usage[key] : fieldsOf(usage[key])[inner];
    if (value === undefined || value === null) return undefined;
    const whole = !/seconds|minutes/.test(key);
    if (typeof value === 'number' && value >= 0 && Number.isSafeInteger(whole ? value : Math.ceil(value)))
      return value;
    const expected = whole ? 'a whole number' : 'a number';
    const message = `must be ${expected} that is not negative, but it is ${describeValue(value)}.`;
    faults.push(faultAt(inner === undefined ? [key] : [key, inner], 'invalid_value', message));
    return 0;
  };
}

const largest = (...counts: (number | undefined)[]): number => Math.max(...counts.map((count) => count ?? 0));

/** Leaves out the members that say nothing. */
export function stated<T extends object>(members: T): Partial<T> {
  const kept: Partial<T> = {};
  for (const key in members) if (members[key]) kept[key] = members[key];
  return kept;
}

/** OpenAI counts cached tokens inside its input; Anthropic counts them beside it. */
function readInput(count: Counter, faults: PlacedFault[]): { readonly whole?: number; readonly pass: Pass } {
  const prompt = count('prompt_tokens');
  const input = prompt ?? count('input_tokens');
  const details = prompt === undefined ? 'input_tokens_details' : 'prompt_tokens_details';
  const readInside = count(details, 'cached_tokens');
  const writtenInside = count(details, 'cache_write_tokens');
  const read = largest(
    readInside,
    count('cache_read_input_tokens'),
    count('prompt_cache_hit_tokens'), // DeepSeek
    count('cached_tokens'), // Moonshot, Together
    count('num_cached_tokens'), // Mistral
    count('prompt_token_details', 'cached_tokens'), // Mistral
  );
  const forAnHour = count('cache_creation', 'ephemeral_1h_input_tokens') ?? 0;
  let written = largest(
    writtenInside,
    count('cache_creation_input_tokens'),
    count(details, 'cache_creation_input_tokens'), // Alibaba
    forAnHour + (count('cache_creation', 'ephemeral_5m_input_tokens') ?? 0),
  );
  const inclusive = prompt !== undefined || readInside !== undefined || writtenInside !== undefined;
  // Gemini, through OpenRouter, writes a cache and reads it in one call, and reports those tokens twice.
  if (inclusive && read + written > (input ?? 0) && written <= (input ?? 0))
    written = Math.max(forAnHour, written - read);
  const fresh = (input ?? 0) - (inclusive ? read + written : 0);
  if (fresh < 0) {
    const message = `counts ${read + written} cached tokens in an input of only ${input ?? 0}.`;
    faults.push(faultAt([details], 'invalid_value', message));
  }
  const audio = Math.min(
    fresh,
    largest(
      count(details, 'audio_tokens'),
      count('input_token_details', 'audio_tokens'), // OpenAI's transcriptions
      count('audio_prompt_tokens'), // Azure
    ),
  );
  return {
    whole: input === undefined && read + written === 0 ? undefined : fresh + read + written,
    pass: {
      // Perplexity bills what its searches found as input, and counts it apart.
      input_tokens: fresh + (count('citation_tokens') ?? 0),
      ...stated({
        cache_read_tokens: read,
        cache_write_tokens: written - forAnHour,
        cache_write_1h_tokens: forAnHour,
        input_audio_tokens: audio,
        input_image_tokens: Math.min(fresh - audio, count(details, 'image_tokens') ?? 0),
      }),
    },
  };
}

/** xAI, Gemini and Perplexity leave reasoning out of the output count. The first two have it in the total. */
function readOutput(count: Counter, input: number | undefined): Pass {
  const completion = count('completion_tokens');
  const given = completion ?? count('output_tokens');
  const details = completion === undefined ? 'output_tokens_details' : 'completion_tokens_details';
  const total = count('total_tokens');
  const rest = total === undefined || input === undefined ? undefined : Math.max(0, total - input);
  if (given === undefined && rest === undefined) return {};

  const reasoning = largest(count(details, 'reasoning_tokens'), count('reasoning_tokens'));
  const isApart = reasoning > (given ?? Infinity) || count('citation_tokens') !== undefined;
  const output = largest(rest, (given ?? 0) + (isApart ? reasoning : 0));
  const audio = Math.min(output, count(details, 'audio_tokens') ?? 0);
  const image = Math.min(output - audio, count(details, 'image_tokens') ?? 0);
  return {
    output_tokens: output,
    ...stated({
      reasoning_tokens: Math.min(output - audio - image, largest(reasoning, output - (given ?? output))),
      output_audio_tokens: audio,
      output_image_tokens: image,
    }),
  };
}

function readCounts(usage: JsonFields, faults: PlacedFault[]): Pass {
  const count = counterOf(usage, faults);
  const { whole, pass } = readInput(count, faults);
  const output = readOutput(count, whole);
  const images = count('images');
  const minutes = count('audio_minutes');
  const seconds =
    count('seconds') ?? count('audio_seconds') ?? (minutes === undefined ? undefined : minutes * 60);
  const { prompt_tokens, input_tokens } = usage;
  if ((prompt_tokens ?? input_tokens ?? null) === null) {
    const message =
      'has no count of the input. Give prompt_tokens or input_tokens, or else images or seconds.';
    if ((images ?? seconds) === undefined || (whole ?? output.output_tokens) !== undefined)
      faults.push(faultAt([], 'missing_key', message));
  }
  const xai = (tool: string): number => count('server_side_tool_usage_details', tool) ?? 0;
  const searches = largest(
    count('server_tool_use', 'web_search_requests'),
    count('num_search_queries'),
    xai('web_search_calls') + xai('x_search_calls'),
  );
  return amend(pass, output, {
    ...(images !== undefined && { images }),
    ...(seconds !== undefined && { audio_seconds: seconds }),
    ...stated({ searches }),
  });
}

const PLAIN_RATES = /^(default|standard(_only)?|on_demand|global|not_available)$/;

/** `auto` leaves the choice open, so it says nothing. */
export const optionName = (value: unknown): string | undefined =>
  value === 'auto' ? undefined : textIn(value).slice(0, LONGEST_OPTION) || undefined;

const rateOption = (value: unknown): string | undefined =>
  PLAIN_RATES.test(textIn(value)) ? STANDARD : optionName(value);

/** The service tier, speed and region in a request or a reply. */
export function rateOptionsIn({ service_tier, speed, inference_geo }: JsonFields): RateOptions {
  return stated({
    service_tier: rateOption(service_tier),
    speed: rateOption(speed),
    region: rateOption(inference_geo),
  });
}

const TICKS_IN_DOLLAR = 1e10;

function statedCost({ cost, cost_in_usd_ticks, is_byok, cost_details }: JsonFields): Dollars | undefined {
  const amounts = [
    isMapping(cost) ? cost.total_cost : cost, // Perplexity; OpenRouter
    typeof cost_in_usd_ticks === 'number' ? cost_in_usd_ticks / TICKS_IN_DOLLAR : undefined, // xAI
    // With the caller's own key at the vendor, OpenRouter's cost is only its fee.
    is_byok === true ? fieldsOf(cost_details).upstream_inference_cost : undefined,
  ].filter((amount): amount is number => typeof amount === 'number' && amount >= 0);
  const total = amounts.length > 0 ? parseMoney(amounts.reduce((a, b) => a + b).toFixed(12)) : undefined;
  return total === undefined ? undefined : dollars(total);
}

const LONGEST_MODEL_NAME = 200;
const modelIn = ({ model }: JsonFields): string | undefined =>
  textIn(model).slice(0, LONGEST_MODEL_NAME) || undefined;

// Anthropic reports the tokens of a refusal before any output, but in these categories does not bill them.
const UNBILLED_REFUSALS: readonly unknown[] = [null, 'cyber', 'cryptanalysis', 'general_harms'];

function isUnbilledRefusal({ output_tokens }: JsonFields, refusal: unknown): boolean {
  return output_tokens === 0 && UNBILLED_REFUSALS.includes(fieldsOf(refusal).category ?? null);
}

/** Anthropic's own counts are those of the model that answered, without compactions, advisors and attempts that declined. */
function readIterations(
  usage: JsonFields,
  reply: JsonFields,
  faults: PlacedFault[],
): Pick<UsageReport, 'model' | 'passes'> {
  const iterations = itemsOf(usage.iterations);
  const isAttempt = ({ type }: JsonFields): boolean => type === 'message' || type === 'fallback_message';
  const answered = modelIn(iterations.findLast(isAttempt) ?? {});
  const handOvers = itemsOf(reply.content).filter(({ type }) => type === 'fallback');
  const passes = iterations
    .filter((iteration) => {
      if (!isAttempt(iteration)) return true;
      const model = modelIn(iteration);
      const handOver = handOvers.find(({ from }) => modelIn(fieldsOf(from)) === model);
      return model !== undefined && model !== answered && !isUnbilledRefusal(iteration, handOver?.trigger);
    })
    .map((iteration) => amend(readCounts(iteration, faults), stated({ model: modelIn(iteration) })));
  return stated({ model: answered ?? modelIn(reply), passes: passes.length > 0 ? passes : undefined });
}

function readReport(usage: JsonFields, reply: JsonFields): Outcome<UsageReport> {
  const faults: PlacedFault[] = [];
  const counts = readCounts(usage, faults);
  const iterations = readIterations(usage, reply, faults);
  if (faults.length > 0) return refuseInput('The usage', faults.map(withoutPlace));
  const isFree = reply.stop_reason === 'refusal' && isUnbilledRefusal(usage, reply.stop_details);
  const billed: UsageReport = isFree ? { input_tokens: 0, output_tokens: 0 } : counts;
  const cost = stated({ provider_cost: statedCost(usage) });
  return accept(amend(billed, rateOptionsIn(reply), rateOptionsIn(usage), iterations, cost));
}

/** Reads the usage object of OpenAI chat, OpenAI responses or Anthropic messages, or a reply that holds one. */
export function readUsage(reported: unknown): Outcome<UsageReport> {
  const outer = fieldsOf(reported);
  return isMapping(outer.usage) ? readReport(outer.usage, outer) : readReport(outer, {});
}

/** Nothing, unless the report is valid. `reply` is what it came in, which may name the model and its service tier. */
export function usageIn(reported: unknown, reply: JsonFields = {}): UsageReport | undefined {
  const usage = readReport(fieldsOf(reported), reply);
  return usage.ok ? usage.value : undefined;
}
