import { costOf } from '../../modules/pricing/cost.js';
import { worstCase } from '../../modules/pricing/worst-case.js';
import { isMapping } from '../../core/json.js';
import type { Model } from '../../core/models/model.js';
import { checkModelRules } from '../../core/models/rules.js';
import { dollars, money } from '../../core/money.js';
import { runGuards } from '../../core/sessions/guards.js';
import { readUsage } from '../../gateway/apis/common/usage.js';
import { isUnitMistake } from '../../policy/catalogs/facts.js';
import { valueAt } from '../../testing/value-at.js';
import { policySays, quoted, rows } from '../gherkin.js';
import { picking } from '../trials/guards.js';
import { type KeyMutator, type Mutant, policyWith, type WrittenKey } from './mutant.js';

const modelAt = ({ base, at }: WrittenKey): Model | undefined => base.policy.models.find(String(at[1]));

/** A step that removes whatever might refuse a call to this model. */
function unhindered({ base }: WrittenKey, { name }: Model): string {
  const sections = ['guards', 'guardrails', 'model_rules'].filter((key) =>
    valueAt(base.source.document, [key]),
  );
  const lifted = Object.fromEntries(sections.map((key) => [key, null]));
  return policySays({ ...lifted, models: { [name]: { trains_on_data: false } } });
}

export const providerMutants: KeyMutator = (key) => {
  const model = modelAt(key);
  const other = [...key.base.policy.providers.keys()].find((name) => name !== key.written);
  if (!model?.provider || other === undefined) return [];
  // It does not matter where a forbidden model would be served.
  if ([model, { ...model, provider: other }].every((one) => checkModelRules(key.base.policy, one))) return [];
  const [name, provider] = [quoted(model.name), quoted(model.provider)];
  const draft = [`When the agent calls the model ${name}`, `Then the call goes to the provider ${provider}`];
  return [
    {
      at: key.at,
      value: other,
      change: `changed from ${provider} to ${quoted(other)}`,
      title: `Calls to ${name} go to ${provider}`,
      drafts: () => [draft, [unhindered(key, model), ...draft]],
    },
  ];
};

export const trainingMutants: KeyMutator = (key) => {
  const { policy } = key.base;
  const model = modelAt(key);
  if (!model?.trains_on_data) return [];
  const { warnings } = runGuards(policy, { ...model, trains_on_data: false }, null);
  // A pattern that matches its name guards it all the same.
  if (warnings.some(({ kind }) => kind === 'data_policy')) return [];
  return [
    {
      at: key.at,
      value: false,
      change: 'turned off',
      title: `${quoted(model.name)} needs consent, as its vendor may train on data`,
      drafts: () => [picking(policy, model.name, 'may train')],
    },
  ];
};

/** Less is then held for a call that sets no limit of its own. */
export const replyLengthMutants: KeyMutator = (key) => {
  const model = modelAt(key);
  const most = model?.max_output_tokens;
  if (!model?.price.output || !most || most < 2) return [];
  const held = worstCase(model, { input_tokens: 0, output_tokens: most, images: 0, audio_seconds: 0 });
  if (!held.ok) return [];
  const draft = [
    `Given a plan that may spend $${dollars(held.value)}`,
    `When the agent starts a call to ${quoted(model.name)} with 0 tokens in and no output limit`,
    `Then the plan holds $${dollars(held.value)}`,
  ];
  const value = Math.floor(most / 2);
  return [
    {
      at: key.at,
      value,
      change: `lowered from ${most} to ${value}`,
      title: `A call to ${quoted(model.name)} with no output limit holds the price of its longest reply`,
      drafts: () => [draft, [unhindered(key, model), ...draft]],
    },
  ];
};

type Report = Readonly<Record<string, unknown>>;

/** What a provider reports for each price, beside the tokens in and out. */
const REPORTED: Readonly<Record<string, Report>> = {
  cache_read: { cache_read_input_tokens: 1000 },
  cache_write: { cache_creation_input_tokens: 1000 },
  cache_write_1h: { cache_creation: { ephemeral_1h_input_tokens: 1000 } },
  input_audio: { input_tokens_details: { audio_tokens: 1000 } },
  input_image: { input_tokens_details: { image_tokens: 1000 } },
  reasoning: { output_tokens_details: { reasoning_tokens: 1000 } },
  output_audio: { output_tokens_details: { audio_tokens: 1000 } },
  output_image: { output_tokens_details: { image_tokens: 1000 } },
  per_image: { images: 1 },
  per_audio_minute: { seconds: 60 },
  per_search: { server_tool_use: { web_search_requests: 1 } },
};
const OPTIONS: Readonly<Record<string, string>> = {
  service_tiers: 'service_tier',
  speeds: 'speed',
  regions: 'inference_geo',
};

/** Usages that may be charged at the price at this place, the plainest first. */
function reportsFor({ base, at }: WrittenKey): Report[] {
  const above = valueAt(base.source.document, [...at.slice(0, -1), 'above_tokens']);
  const input_tokens = typeof above === 'number' ? above + 1 : 1000;
  const option = OPTIONS[String(at[3])];
  const own = { ...(option && { [option]: at[4] }), ...REPORTED[String(at.at(-1))] };
  // The last is for a model whose rates for long requests begin very early.
  const tokens = [
    { input_tokens, output_tokens: 1000 },
    { input_tokens },
    {},
    { input_tokens: 1, output_tokens: 1 },
  ];
  return tokens.map((counts) => ({ ...counts, ...own }));
}

function rowsOf(report: Report, prefix = ''): unknown[][] {
  return Object.entries(report).flatMap(([name, value]) =>
    isMapping(value) ? rowsOf(value, `${prefix}${name}.`) : [[prefix + name, value]],
  );
}

/** The change, if some usage then costs less. */
function cheaper(key: WrittenKey, value: unknown, change: string): Mutant[] {
  const [model, other] = [modelAt(key), policyWith(key, value)?.models.find(String(key.at[1]))];
  if (!model || !other) return [];
  for (const report of reportsFor(key)) {
    const usage = readUsage(report);
    if (!usage.ok) continue;
    const [cost, lower] = [costOf(model, usage.value, usage.value), costOf(other, usage.value, usage.value)];
    if (!cost.ok || !lower.ok || lower.value >= cost.value) continue;
    const [name, amount] = [quoted(model.name), `$${dollars(cost.value)}`];
    const draft = [`When ${name} reports this usage:${rows(rowsOf(report))}`, `Then it costs ${amount}`];
    return [
      { at: key.at, value, change, title: `A call to ${name} is charged ${amount}`, drafts: () => [draft] },
    ];
  }
  return [];
}

export const factorMutants: KeyMutator = (key) => {
  const factor = Number(key.written);
  return cheaper(key, factor / 2, `lowered from ${factor} to ${factor / 2}`);
};

export const priceMutants: KeyMutator = (key) => {
  const price = money(String(key.written));
  const half = dollars(isUnitMistake(price / 2n) ? 0n : price / 2n);
  return cheaper(key, half, `lowered from $${dollars(price)} to $${half}`);
};

export const longRequestMutants: KeyMutator = (key) => {
  const tokens = Number(key.written);
  return cheaper(key, tokens * 2, `raised from ${tokens} to ${tokens * 2}`);
};
