import type { Usage } from '../../core/costs/cost.js';
import { describeValue, faultAt, type PlacedFault, withoutPlace } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import { accept, type Outcome, refuseInput } from '../../core/refusal.js';

/**
 * Reads the usage object of OpenAI chat, OpenAI responses or Anthropic messages, or a reply that holds
 * one. OpenAI counts cached tokens inside its input; Anthropic counts them beside it.
 */
export function readUsage(reported: unknown): Outcome<Usage> {
  const usage = isMapping(reported) && isMapping(reported.usage) ? reported.usage : reported;
  const faults: PlacedFault[] = [];
  function count(...path: string[]): number | undefined {
    const value = path.reduce((node, key) => (isMapping(node) ? node[key] : undefined), usage);
    if (value === undefined || value === null) return undefined;
    const whole = !/seconds|minutes/.test(path[0] ?? '');
    if (typeof value === 'number' && value >= 0 && Number.isSafeInteger(whole ? value : Math.ceil(value)))
      return value;
    const expected = whole ? 'a whole number' : 'a number';
    faults.push(
      faultAt(
        path,
        'invalid_value',
        `must be ${expected} that is not negative, but it is ${describeValue(value)}.`,
      ),
    );
    return 0;
  }

  const prompt = count('prompt_tokens');
  const input = prompt ?? count('input_tokens');
  const details = prompt === undefined ? 'input_tokens_details' : 'prompt_tokens_details';
  const readInside = count(details, 'cached_tokens');
  const writtenInside = count(details, 'cache_write_tokens');
  const read = readInside ?? count('cache_read_input_tokens') ?? count('prompt_cache_hit_tokens') ?? 0;
  const forAnHour = count('cache_creation', 'ephemeral_1h_input_tokens') ?? 0;
  const forMinutes = count('cache_creation', 'ephemeral_5m_input_tokens') ?? 0;
  const written = Math.max(
    writtenInside ?? count('cache_creation_input_tokens') ?? 0,
    forAnHour + forMinutes,
  );
  const inclusive = prompt !== undefined || readInside !== undefined || writtenInside !== undefined;
  const total = count('total_tokens');
  const output =
    count('completion_tokens') ??
    count('output_tokens') ??
    (total === undefined || input === undefined ? undefined : Math.max(0, total - input));
  const images = count('images');
  const minutes = count('audio_minutes');
  const seconds =
    count('seconds') ?? count('audio_seconds') ?? (minutes === undefined ? undefined : minutes * 60);

  const fresh = (input ?? 0) - (inclusive ? read + written : 0);
  if (fresh < 0)
    faults.push(
      faultAt(
        [details],
        'invalid_value',
        `counts ${read + written} cached tokens in an input of only ${input ?? 0}.`,
      ),
    );
  if (
    input === undefined &&
    ((images ?? seconds) === undefined || output !== undefined || read + written > 0)
  ) {
    faults.push(
      faultAt(
        [],
        'missing_key',
        'has no count of the input. Give prompt_tokens or input_tokens, or else images or seconds.',
      ),
    );
  }
  if (faults.length > 0) return refuseInput('The usage', faults.map(withoutPlace));
  return accept({
    input_tokens: fresh,
    ...(output !== undefined && { output_tokens: output }),
    ...(read > 0 && { cache_read_tokens: read }),
    ...(written > forAnHour && { cache_write_tokens: written - forAnHour }),
    ...(forAnHour > 0 && { cache_write_1h_tokens: forAnHour }),
    ...(images !== undefined && { images }),
    ...(seconds !== undefined && { audio_seconds: seconds }),
  });
}
