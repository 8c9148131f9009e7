import type { OpenAllowance } from '../budgets/account.js';
import { checkRates, hasRate } from '../budgets/rates.js';
import { type Quoted, refuseUnknownBudget, spendLimitsOf } from './spend-limit.js';
import type { Labels } from '../labels.js';
import type { Model } from '../models/model.js';
import { checkModelRules } from '../models/rules.js';
import { dollars } from '../money.js';
import { checkLimits, checkRunning } from '../plans/limits.js';
import { guardrailsOf, type Lineage, type Plan } from '../plans/plan.js';
import type { Policy } from '../policy.js';
import { accept, type Outcome, refuse, type Refused } from '../refusal.js';
import { rulesOn } from '../rules/rule.js';
import { beyondConsent, type Consent, runGuards, type Warning } from '../sessions/guards.js';
import type { SessionModel } from '../sessions/session.js';
import { refuseGuardErrors } from '../sessions/switch.js';
import { chooseModel, type ModelChoice } from './choose.js';
import { findFurtherModels } from './further-models.js';
import type { FurtherModel } from '../models/pricing.js';
import { type Quote, quoteCall, type RoutedCall } from './quote.js';
import type { CallRequest } from './request.js';
import { outputWithinTokens, tokensHeld } from './tokens.js';

/** Everything besides the policy and the request that bears on a call. */
export interface CallState {
  readonly lineage: Lineage;
  /** The call's labels, with those of its key and plans. */
  readonly labels: Labels;
  /** The budget that the call or its plan names. */
  readonly budget?: string;
  /** Every budget that the call is on, or the refusal of a condition that has no answer. */
  readonly allowances: Outcome<readonly OpenAllowance[]>;
  readonly session?: SessionModel;
  readonly now: number;
}

export interface Admission extends ModelChoice, Quote {
  readonly isRetry: boolean;
  readonly further?: readonly FurtherModel[];
  /** The guards' warnings, if no consent so far covers them. The call then needs an operator's. */
  readonly unconsented: readonly Warning[];
  /** The same, for each further model that has such warnings. */
  readonly furtherConsents?: readonly Consent[];
}

// Without a bound, a call that always fails could be tried for ever within one step.
const RETRIES_PER_STEP = 10;

function mayRetry({ retries_due = 0, retries = 0, counters }: Plan): boolean {
  return retries_due > 0 && retries < counters.steps * RETRIES_PER_STEP;
}

/** What a call takes from its kind's cap. Each image counts, or one call could make them all. */
export function unitsOf({ kind, images = 1 }: CallRequest): number {
  return kind === 'image' ? Math.max(1, images) : 1;
}

/** A model whose images have a price by the token may draw unasked. */
export function chatImagesOf({ kind, options, choices }: CallRequest, { price }: Model): number {
  return kind === 'chat' ? (options?.chat_images ?? (price.output_image === undefined ? 0 : choices)) : 0;
}

function refuseUncountedImages(policy: Policy, lineage: Lineage): Refused | undefined {
  const capped = lineage.find((plan) => guardrailsOf(plan, policy).call_caps?.image !== undefined);
  if (!capped) return undefined;
  const message = `The plan "${capped.id}" has a cap on images, and the provider's image tool could make any number. Remove that tool, and use /v1/images/generations.`;
  return refuse('call_cap', message, { rule: 'guardrails.call_caps.image', details: { plan: capped.id } });
}

/** Checks one model against the model rules and the guards. It gives the warnings that still need an operator's consent. */
export function checkModel(
  policy: Policy,
  choice: Pick<ModelChoice, 'model' | 'isTiersOwn'>,
  { lineage, session, labels }: CallState,
): Outcome<readonly Warning[]> {
  const forbidden = checkModelRules(policy, choice.model, labels);
  if (forbidden) return forbidden;
  if (choice.isTiersOwn) return accept([]);
  const { name } = choice.model;
  const report = runGuards(policy, choice.model, session?.display_provider ?? null);
  const approved = lineage.flatMap((plan) => plan.consents ?? []).filter(({ model }) => model === name);
  const confirmed = session?.model === name && policy.guards.consent !== 'operator' ? session.consent : [];
  const consent = [...confirmed, ...approved.flatMap(({ warnings }) => warnings)];
  return (
    refuseGuardErrors(report, name) ??
    accept(beyondConsent(report.warnings, consent).length > 0 ? report.warnings : [])
  );
}

/** The rules and guards cannot judge a model that the request leaves to the provider. */
function refuseUnnamedModels(policy: Policy, { options }: CallRequest): Refused | undefined {
  if (!options?.unnamed_models) return undefined;
  const hasModelRules = rulesOn(policy, 'model').length > 0;
  // The guard on data is in every policy, for the models that it declares.
  const isGuarded = rulesOn(policy, 'pick').some(({ kind, at }) => kind === 'custom' || at.length > 0);
  if (!hasModelRules && !isGuarded) return undefined;
  return refuse(
    'model_forbidden',
    'The request lets the provider choose further models, which the policy cannot check. Name each of them in the request.',
    { rule: hasModelRules ? 'model_rules' : 'guards' },
  );
}

function checkFurtherModels(
  policy: Policy,
  own: Model,
  further: readonly FurtherModel[],
  state: CallState,
): Outcome<readonly Consent[]> {
  const consents = new Map<string, Consent>();
  for (const { model } of further) {
    if (model.name === own.name) continue;
    const warnings = checkModel(policy, { model, isTiersOwn: false }, state);
    if (!warnings.ok) return warnings;
    if (warnings.value.length > 0) consents.set(model.name, { model: model.name, warnings: warnings.value });
  }
  return accept([...consents.values()]);
}

/** The call's worst case, if it fits every limit on money, and then every rate. */
function quoteWithinLimits(policy: Policy, call: RoutedCall, state: CallState): Quoted<Quote> {
  if (!state.allowances.ok) return state.allowances;
  const allowances = state.allowances.value;
  const spendLimits = spendLimitsOf(policy, state.lineage, allowances);
  const paid = quoteCall(policy, call, spendLimits);
  if (!paid.ok || !allowances.some(hasRate)) return paid;

  const lower = outputWithinTokens(policy, call, paid.value.output_limit, allowances);
  const request = { ...call.request, max_output_tokens: lower };
  const quote = lower === undefined ? paid : quoteCall(policy, { ...call, request }, spendLimits);
  if (!quote.ok) return quote;
  const { amount } = quote.value;
  const output_limit = quote.value.output_limit ?? lower ?? null;
  const tokens = tokensHeld(call, output_limit, allowances) ?? 0;
  const worst_case = dollars(amount ?? 0n);
  return checkRates(allowances, { tokens, worst_case }, state.now) ?? accept({ amount, output_limit });
}

/** Every check on a model call, in order. A refusal over money also says which limit was short. */
export function checkCall(policy: Policy, request: CallRequest, state: CallState): Quoted<Admission> {
  const { lineage } = state;
  const halted =
    refuseUnknownBudget(policy, state.budget, 'forbidden') ?? checkRunning(policy, lineage, state.now);
  if (halted) return halted;

  const choice = chooseModel(policy, { ...request, labels: state.labels }, state.session);
  if (!choice.ok) return choice;
  const { model } = choice.value;
  const unconsented = checkModel(policy, choice.value, state);
  if (!unconsented.ok) return unconsented;

  const further = findFurtherModels(policy, model, request);
  if (!further.ok) return further;
  const furtherConsents =
    refuseUnnamedModels(policy, request) ?? checkFurtherModels(policy, model, further.value, state);
  if (!furtherConsents.ok) return furtherConsents;

  const isRetry = request.retry === true && mayRetry(lineage[0]);
  const images = chatImagesOf(request, model);
  const calls = { ...(images > 0 && { image: images }), [request.kind]: unitsOf(request) };
  const overCount =
    checkLimits(policy, lineage, { steps: isRetry ? undefined : 1, calls }) ??
    (request.may_make_images ? refuseUncountedImages(policy, lineage) : undefined);
  if (overCount) return overCount;

  const quote = quoteWithinLimits(policy, { request, model, further: further.value }, state);
  if (!quote.ok) return quote;

  return accept({
    isRetry,
    further: further.value,
    furtherConsents: furtherConsents.value,
    unconsented: unconsented.value,
    ...choice.value,
    ...quote.value,
  });
}
