import type { PriceList } from '../../modules/pricing/price.js';
import { canonicalJson } from '../../core/json.js';
import { CALL_KINDS } from '../../core/plans/guardrails.js';
import { matchesPattern } from '../../core/sessions/guards.js';
import { TOOL_DECISIONS } from '../../core/tools/rules.js';
import { asEntry } from '../../policy/catalogs/facts.js';
import { eachKey } from '../../testing/key-pattern.js';
import { budgetCondition, budgetDivision, budgetPeriod, wholeBudget } from './budgets.js';
import { changeAt, type Judge, shown } from './change.js';
import { expression, GATE_RULES, grant, inputDefault } from './gates.js';
import { CUSTOM_GUARDS } from './guards.js';
import { amount, candidates, changed, entry, ignored, limit, members, ranked } from './judges.js';
import { MODEL_RULES } from './model-rules.js';
import { receiver, thresholds } from './notify.js';
import { rerouting } from './routes.js';
import type { RuleList } from './rules.js';
import { confirmations, TOOL_RULES } from './tools.js';

// How each key of the policy is compared. In a key, `*` is any name. In a sentence, `{N}` is the name at that
// step of the path. A key that is in no table is still reported, as `other`.

const MOST_NAMED = 5;

/** A catalog has thousands of models, so those that neither policy names make one change. */
const catalogModels: Judge = ({ at, before, after }) => {
  const [olds, news] = [new Map(Object.entries(asEntry(before))), new Map(Object.entries(asEntry(after)))];
  const names = [...new Set([...olds.keys(), ...news.keys()])].filter(
    (name) => canonicalJson(olds.get(name)) !== canonicalJson(news.get(name)),
  );
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : '';
  const some = names.slice(0, MOST_NAMED).map(shown).join(', ');
  return [
    changeAt(at, 'other', `The catalogs differ on models that the policy does not name: ${some}${more}.`),
  ];
};

/** A lower price fits more calls into a limit. A model with no price escapes the cost guard. */
function price(subject: string, added: 'looser' | 'other' = 'other'): Judge {
  return (difference) => {
    // A service tier works out the rates that it leaves out from the model's own, and may divide by them.
    const list: PriceList | undefined = difference.versions.after.policy.models.find(
      String(difference.at[1]),
    )?.price;
    const rises = list?.service_tiers ? 'other' : 'tighter';
    return amount(subject, 'dollars', { rises, falls: 'looser', added, removed: 'other' })(difference);
  };
}

const capability = (name: string): Judge =>
  rerouting(
    changed(`Whether the model {1} ${name}`, ({ before, after }) =>
      after === true ? 'looser' : before === true ? 'tighter' : 'other',
    ),
  );

const requirement = (name: string): Judge =>
  rerouting(ranked(`Whether the tier {2} requires ${name}`, [undefined, true]));

const input = entry('The input {3} of the gate {1}', { added: ['other', ''], removed: ['other', ''] });

/** What is added or removed whole. One that both policies have is compared key by key. */
export const ENTRIES: Readonly<Record<string, Judge>> = {
  'providers.*': entry('The provider {1}', { added: ['other', ''], removed: ['other', ''] }),
  'models.*': entry('The model {1}', {
    added: ['looser', 'Callers may now choose it.'],
    removed: ['other', 'Nothing is known of it now, so no guard sees its price or its use of data.'],
  }),
  'routing.tiers.*': rerouting(
    entry('The tier {2}', { added: ['looser', 'Its model runs without consent.'], removed: ['other', ''] }),
  ),
  'budgets.*': wholeBudget,
  'gates.*': entry('The gate {1}', {
    added: ['other', 'Runs that name it were refused, and now its rules decide.'],
    removed: ['other', 'Runs that name it are refused.'],
  }),
  'gates.*.settings.*': input,
  'gates.*.request.*': input,
};

/** Lists of rules. A rule's conditions are judged by their effect, and its other keys by `KEYS`. */
export const RULE_LISTS: Readonly<Record<string, RuleList>> = {
  'gates.*.rules': GATE_RULES,
  'guards.custom': CUSTOM_GUARDS,
  'tools.rules': TOOL_RULES,
  model_rules: MODEL_RULES,
};

export const KEYS: Readonly<Record<string, Judge>> = {
  $schema: ignored,
  version: ignored,
  revision: ignored,
  labels: members({
    added: ['other', 'Calls may now carry the label {item}.'],
    removed: ['other', 'Calls may no longer carry the label {item}.'],
  }),

  'providers.*.api': changed('The API of the provider {1}'),
  'providers.*.base_url': changed('The address of the provider {1}'),
  'providers.*.api_key_env': changed('The variable with the key of the provider {1}'),
  'providers.*.api_key_header': changed('The header with the key of the provider {1}'),
  'providers.*.headers': changed('The list of headers for the provider {1}'),
  'providers.*.output_limit_key': changed('The key for an output limit at the provider {1}'),
  'providers.*.stream_usage': changed("Whether the provider {1} is asked for a stream's usage"),
  'providers.*.timeout_seconds': changed('The timeout of the provider {1}, in seconds,'),
  'providers.*.stops_on_hang_up': ranked('Whether the provider {1} stops when a caller hangs up', [
    true,
    false,
  ]),
  'providers.*.count_tokens': ranked('Whether the provider {1} is asked to count tokens', [true, false]),

  catalogs: catalogModels,
  'models.*.provider': changed('The provider of the model {1}'),
  'models.*.id': changed('The name of the model {1} at its provider'),
  'models.*.aliases': members({
    added: ['other', 'A call that names {item} may now go to the model {1}.'],
    removed: ['other', 'The model {1} no longer answers to {item}.'],
  }),
  'models.*.fallbacks': candidates('The list of fallbacks of the model {1}'),
  'models.*.tool_calling': capability('can call tools'),
  'models.*.reasoning': capability('can reason'),
  'models.*.vision': capability('can read images'),
  // A smaller window also lowers what is held for a call of unknown length.
  'models.*.context_tokens': rerouting(
    amount('The window of the model {1}, in tokens,', 'number', {
      rises: 'looser',
      falls: 'other',
      added: 'other',
      removed: 'other',
    }),
  ),
  'models.*.max_output_tokens': changed('The longest reply of the model {1}, in tokens,'),
  'models.*.trains_on_data': changed(
    'Whether the vendor of the model {1} may train on data',
    (difference) => {
      if (difference.after !== true) return difference.before === true ? 'looser' : 'other';
      const conditions = difference.versions.after.policy.model_rules.flatMap(({ when, require }) => [
        when,
        require,
      ]);
      // A model rule may make anything of this fact.
      return conditions.some((one) => one?.reads.includes('model.trains_on_data')) ? 'other' : 'tighter';
    },
  ),
  'models.*.tags': members({
    added: ['other', 'The model {1} now has the tag {item}.'],
    removed: ['other', 'The model {1} no longer has the tag {item}.'],
  }),
  'model_rules.*.message': changed('The message of the model rule {1}'),
  'models.*.price.input': price('The price of a million input tokens of {1}', 'looser'),
  'models.*.price.output': price('The price of a million output tokens of {1}', 'looser'),
  'models.*.price.cache_read': price('The price of a million tokens read from the cache of {1}'),
  'models.*.price.cache_write': price('The price of a million tokens written to the cache of {1}'),
  'models.*.price.cache_write_1h': price('The price of a million tokens cached for an hour by {1}'),
  'models.*.price.per_image': price('The price of an image from {1}', 'looser'),
  'models.*.price.per_audio_minute': price('The price of a minute of audio for {1}', 'looser'),
  'models.*.price.input_audio': price('The price of a million tokens of sound sent to {1}', 'looser'),
  'models.*.price.input_image': price('The price of a million tokens of images sent to {1}'),
  'models.*.price.reasoning': price('The price of a million reasoning tokens of {1}'),
  'models.*.price.output_audio': price('The price of a million tokens of sound from {1}', 'looser'),
  'models.*.price.output_image': price('The price of a million tokens of images from {1}', 'looser'),
  'models.*.price.images.*': price('The price of an image of {4} from {1}'),
  'models.*.price.per_request': price('The fee for a request to {1}'),
  'models.*.price.per_search': price('The fee for a search by {1}'),
  'models.*.price.search_sizes.*': price('The fee for a search of size {4} by {1}'),
  'models.*.price.always_searches': changed('Whether {1} searches for every request'),
  'models.*.price.service_tiers': changed('The list of rates for the service tiers of {1}'),
  'models.*.price.speeds': changed('The list of price factors for the speeds of {1}'),
  'models.*.price.regions': changed('The list of price factors for the regions of {1}'),
  'models.*.price.tiers': changed('The list of rates for long requests to {1}'),

  'routing.mode': rerouting(ranked('The mode of routing', ['shadow', 'active'])),
  'routing.default_model': rerouting(changed('The default model')),
  'routing.tiers.*.model': rerouting(changed('The model of the tier {2}')),
  'routing.tiers.*.mode': rerouting(ranked('The mode of the tier {2}', ['shadow', 'active'])),
  'routing.tiers.*.fallbacks': rerouting(candidates('The list of fallbacks of the tier {2}')),
  'routing.tiers.*.use_worker_default': rerouting(
    ranked('Whether the tier {2} may use the worker default', [true, false]),
  ),
  'routing.tiers.*.requires.tool_calling': requirement('tool calling'),
  'routing.tiers.*.requires.reasoning': requirement('reasoning'),
  'routing.tiers.*.requires.vision': requirement('vision'),
  'routing.tiers.*.requires.min_context_tokens': rerouting(
    amount('The window that the tier {2} requires, in tokens,', 'number', {
      rises: 'tighter',
      falls: 'looser',
      added: 'tighter',
      removed: 'looser',
    }),
  ),

  'guards.cost.input_above': limit('The input price above which a model needs consent', 'dollars'),
  'guards.cost.output_above': limit('The output price above which a model needs consent', 'dollars'),
  'guards.data_policy.model_patterns': members({
    added: ['tighter', 'Models named like {item} now need consent.'],
    removed: ['looser', 'Being named like {item} no longer makes a model need consent.'],
    includes: matchesPattern,
  }),
  'guards.consent': ranked('Who consents to a guarded model', ['user', 'operator']),
  'guards.data_policy.label': changed('The label of the warning about data'),
  'guards.custom.*.message': changed('The message of the guard {2}'),

  'guardrails.max_steps': limit('The most steps that a plan may take'),
  'guardrails.max_tool_calls': limit('The most tool calls that a plan may make'),
  'guardrails.max_cost': limit('The most that a plan may spend', 'dollars'),
  'guardrails.max_seconds': limit('The most seconds that a plan may run'),
  'guardrails.max_repeats': limit('The most times in a row that a tool call may be made'),
  ...eachKey('guardrails.call_caps', CALL_KINDS, limit('The most {2} calls that a plan may make')),
  'guardrails.required_confirmations': confirmations,
  'guardrails.max_cycles': limit('The most times that a round of tool calls may come again'),
  'guardrails.repeat_exempt': members({
    added: ['looser', 'The tool {item} may now be repeated freely.'],
    removed: ['other', 'The tool {item} is no longer exempt, so its calls count among repeats and rounds.'],
  }),
  'tools.default': ranked('The decision for a tool call that no rule applies to', TOOL_DECISIONS),
  'tools.rules.*.message': changed('The message of the tool rule {2}'),
  'tools.audit_arguments': members({
    added: ['other', 'The audit trail now keeps the argument {item}.'],
    removed: ['other', 'The audit trail no longer keeps the argument {item}.'],
  }),

  'approvals.wait_seconds': changed('The longest wait for an operator, in seconds,'),
  // Each run has a plan's limits to itself, but without one each call has.
  'runs.headers': members({
    added: ['other', 'Calls that share the header {item} are now one plan.'],
    removed: ['looser', 'Calls that share the header {item} no longer share the limits of one plan.'],
  }),
  'holds.fit_output': ranked('Whether an output limit is lowered to what can be paid', [true, false]),
  'holds.wait_seconds': changed('The longest wait for held money, in seconds,'),

  'budgets.*.max_cost': limit('The most that the budget {1} may spend', 'dollars'),
  'budgets.*.max_calls': limit('The most calls that the budget {1} allows'),
  'budgets.*.max_tokens': limit('The most tokens that the budget {1} allows'),
  'budgets.*.per': budgetPeriod,
  'budgets.*.when': budgetCondition,
  'budgets.*.each': budgetDivision,
  'budgets.*.alert_at_percent': thresholds,
  'notify.*': receiver,
  'budgets.*.time_zone': changed('The time zone of the budget {1}'),

  ...eachKey(
    'gates.*',
    ['settings.*.type', 'request.*.type'],
    changed('The type of the input {3} of the gate {1}'),
  ),
  ...eachKey('gates.*', ['settings.*.default', 'request.*.default'], inputDefault),
  'gates.*.rules.*.selector': changed('The selector of a rule of the gate {1}'),
  'gates.*.rules.*.message': changed('The message of a rule of the gate {1}'),
  'gates.*.summary.*': expression('The value {3} in the summary of the gate {1}'),
  ...eachKey(
    'gates.*.grants',
    ['max_steps', 'max_tool_calls', 'max_cost', 'max_seconds', 'max_repeats'],
    grant,
  ),
  ...eachKey(
    'gates.*.grants',
    ['max_cycles', 'required_confirmations', 'repeat_exempt', 'call_caps.*'],
    grant,
  ),

  'media.journal': changed('The folder of recordings'),
  'media.preserve_all': changed('Whether recordings with nothing in them are kept'),
  'media.transcribe_model': changed('The model that transcribes speech'),
  'media.transcribe_video': changed("Whether a video's sound is transcribed"),
  'media.describe_tier': changed('The tier that describes screens'),
  'media.follow_up': changed('The list of follow-ups'),

  'retention.days': changed('The number of days that finished history is kept'),
  'retention.archive': changed('The folder that old history is written to'),
};
