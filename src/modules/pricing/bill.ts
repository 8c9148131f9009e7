// From all that a reply reports to one amount.
import { amend } from '../../core/amend.js';
import type { Bill } from '../../core/models/pricing.js';
import { money } from '../../core/money.js';
import type { CallKind } from '../../core/plans/guardrails.js';
import { accept, type Outcome } from '../../core/refusal.js';
import { costOf, type Pass, unpricedPart, type UsageReport } from './cost.js';
import type { PriceOptions } from './options.js';
import { fullPrice, type PricedModel, type PriceList } from './price.js';
import { imageRate } from './rates.js';

interface BilledModel extends PricedModel {
  /** Its name at the provider. */
  readonly id?: string;
  /** A further model that can answer in place of the call's own, as an advisor cannot. */
  readonly may_answer?: boolean;
}

/** What was known of a call before its reply. */
interface BilledCall {
  readonly model: BilledModel;
  readonly further: readonly BilledModel[];
  readonly options: PriceOptions;
  /** Without it, tokens, images and seconds are each priced as reported. */
  readonly kind?: CallKind;
}

/** A reply often adds a date to the name that it was asked by, so the longest id that it starts with is taken. */
function modelCalled(name: string, models: readonly BilledModel[]): BilledModel | undefined {
  return models
    .filter(({ id }) => id !== undefined && name.startsWith(id))
    .sort((a, b) => (b.id?.length ?? 0) - (a.id?.length ?? 0))[0];
}

/** An image or a recording may be reported both as units and as tokens, and is paid for once. */
function billable(pass: Pass, price: PriceList, options: PriceOptions, kind?: CallKind): Pass {
  const { images, audio_seconds, input_tokens = 0, output_tokens = 0, output_image_tokens = 0 } = pass;
  if (kind === 'transcription') {
    if (audio_seconds !== undefined && price.per_audio_minute !== undefined) return { audio_seconds };
    if (input_tokens === 0) return pass;
    const heard = pass.input_audio_tokens ?? (price.input_audio === undefined ? 0 : input_tokens);
    return { ...pass, audio_seconds: undefined, input_audio_tokens: heard };
  }
  if (kind === undefined || !images) return pass;
  const hasUnitPrice = imageRate(price, options)[1] !== undefined;
  const isCounted = kind === 'image' ? output_tokens > 0 : output_image_tokens > 0 || !hasUnitPrice;
  if (price.output_image !== undefined && isCounted) {
    const unlabelled = output_tokens - (pass.reasoning_tokens ?? 0) - (pass.output_audio_tokens ?? 0);
    return { ...pass, images: undefined, output_image_tokens: output_image_tokens || unlabelled };
  }
  if (kind === 'image') return { images };
  if (!hasUnitPrice) return pass;
  return { ...pass, output_tokens: output_tokens - output_image_tokens, output_image_tokens: undefined };
}

type Cost = Pick<Bill, 'amount' | 'estimated'>;

function pricePass(model: PricedModel, used: Pass, asked: PriceOptions, kind?: CallKind): Outcome<Cost> {
  const { service_tier = asked.service_tier, speed = asked.speed, region = asked.region } = used;
  const options = amend(asked, { service_tier, speed, region });
  const price = fullPrice(model);
  const pass = billable(used, price, options, kind);
  // The text of a chat reply is still priced when its images cannot be.
  const lacksImages = kind === 'chat' && Boolean(pass.images) && imageRate(price, options)[1] === undefined;
  const cost = costOf(model, lacksImages ? { ...pass, images: undefined } : pass, options);
  const estimated = lacksImages || unpricedPart(price, pass, options) !== undefined;
  return cost.ok ? accept({ amount: cost.value, estimated }) : cost;
}

function priceAnswer(call: BilledCall, answerer: BilledModel, usage: UsageReport): Outcome<Cost> {
  const { options, kind } = call;
  // A search that the request ordered is billed, though the reply does not count it.
  const searches = usage.searches ?? (options.search_fee_optional ? undefined : options.searches);
  const answer = pricePass(answerer, amend(usage, { searches }), options, kind);
  if (!answer.ok) return answer;
  let { amount } = answer.value;
  let estimated = answer.value.estimated || usage.estimated === true;
  const { service_tier = options.service_tier, speed = options.speed, region = options.region } = usage;
  for (const pass of usage.passes ?? []) {
    const model =
      pass.model === undefined ? answerer : modelCalled(pass.model, [call.model, ...call.further]);
    // The reply's own rates are those of the model that answered.
    const served = pass.model === undefined ? { service_tier, speed } : model === call.model ? options : {};
    const priced = pricePass(model ?? call.model, pass, { ...served, region }, kind);
    if (!priced.ok) return priced;
    amount += priced.value.amount;
    estimated ||= priced.value.estimated || !model;
  }
  return accept({ amount, estimated });
}

function billAs(answerer: BilledModel, call: BilledCall, usage: UsageReport): Outcome<Bill> {
  const model = answerer.name;
  const stated = usage.provider_cost === undefined ? undefined : money(usage.provider_cost);
  const ours = priceAnswer(call, answerer, usage);
  if (!ours.ok) return stated === undefined ? ours : accept({ model, amount: stated, estimated: false });
  const { amount: priced, estimated } = ours.value;
  if (stated === undefined) return accept({ model, amount: priced, priced, estimated });
  return accept({ model, amount: stated > priced ? stated : priced, priced, estimated: false });
}

/** Each pass at the price of the model that ran it, or the provider's own figure if that is higher. */
export function billFor(call: BilledCall, usage: UsageReport): Outcome<Bill> {
  const standIns = call.further.filter(({ may_answer }) => may_answer);
  const named = usage.model === undefined ? undefined : modelCalled(usage.model, [call.model, ...standIns]);
  const bill = billAs(named ?? call.model, call, usage);
  const mayBeAnother = standIns.length > 0 || call.options.unnamed_models === true;
  if (!bill.ok || named || !mayBeAnother || usage.provider_cost !== undefined) return bill;
  // The reply does not say which of them answered, so the dearest is assumed.
  const dearest = standIns
    .map((model) => billAs(model, call, usage))
    .reduce((most, other) => (other.ok && other.value.amount > most.amount ? other.value : most), bill.value);
  return accept({ ...dearest, estimated: true });
}
