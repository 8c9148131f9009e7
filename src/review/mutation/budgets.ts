import { allowancesOf } from '../../core/budgets/account.js';
import { appliesByItself, type Budget, BUDGET_LIMITS } from '../../core/budgets/budget.js';
import { periodOf, timeText } from '../../core/budgets/period.js';
import type { Labels } from '../../core/labels.js';
import { dollars, money } from '../../core/money.js';
import type { Policy } from '../../core/policy.js';
import type { Limit } from '../../core/rules/limit.js';
import { type DraftScenario, labelled, policySays, quoted } from '../gherkin.js';
import { possibleValues, requiredLabels } from '../trials/declared.js';
import { textsIn, withoutEachText } from './literals.js';
import { type KeyMutator, type Mutant, policyWith, type WrittenKey } from './mutant.js';

type LimitKey = (typeof BUDGET_LIMITS)[number];

const MOST_TRIED = 4096;
const MOST_CALLS = 1000;
const NEW_PLAN = 'Given a new plan';
const ALLOWED = 'Then the call is allowed';

const refusedBy = (name: string): string => `Then the call is refused by the budget ${quoted(name)}`;
function applies(policy: Policy, name: string, labels: Labels): boolean {
  const allowances = allowancesOf(policy, { key: 'any', labels });
  return allowances.ok && allowances.value.some((allowance) => allowance.name === name);
}

/** Sets of labels, the smallest first, with which a budget applies by itself. */
function labelsUnder(policy: Policy, name: string, { when, each }: Budget): Labels[] {
  const values = [...new Set([...textsIn(when?.text ?? ''), 'one'])].filter(Boolean);
  let sets = [requiredLabels(policy)];
  for (const label of policy.labels.filter((one) => one === each || when?.text.includes(one)))
    sets = [
      ...sets,
      ...sets.flatMap((set) =>
        possibleValues(policy, label, values).map((value) => ({ ...set, [label]: value })),
      ),
    ].slice(0, MOST_TRIED);
  return sets.filter((labels) => applies(policy, name, labels));
}

/** Steps that put the agent's calls on a budget. */
function onBudget(policy: Policy, name: string, budget: Budget): string[] {
  const [labels] = labelsUnder(policy, name, budget);
  return labels ? labelled(labels) : [`Given the agent's calls are charged to the budget ${quoted(name)}`];
}

/** Steps that use the whole of one limit, and a call that needs a little more of it. */
function usingUp(budget: Budget, key: LimitKey): { all: string[]; more: string } {
  if (key === 'max_cost') {
    const all = [`Given the agent has spent $${budget.max_cost}`];
    return { all, more: 'When the agent makes a call that could cost $0.01' };
  }
  if (key === 'max_calls') {
    const count = Math.min(budget.max_calls ?? 0, MOST_CALLS);
    const all = count > 0 ? [`Given the agent starts ${count} calls at once that could each cost $0.00`] : [];
    return { all, more: 'When the agent makes a call' };
  }
  const call = (tokens = 0): string =>
    `the agent starts a call to "scripted" with ${tokens} tokens in and up to 0 out`;
  const free = policySays({ models: { scripted: { price: { input: 0, output: 0 } } } });
  return { all: [free, `Given ${call(budget.max_tokens)}`], more: `When ${call(1)}` };
}

/** The draft as it is, and then with more and more of what else might refuse taken away. */
function withRoom(
  { budgets, guardrails }: Policy,
  name: string,
  key: LimitKey,
  draft: DraftScenario,
): DraftScenario[] {
  const lifted = (keys: readonly string[]): object => Object.fromEntries(keys.map((each) => [each, null]));
  const others = [...budgets].flatMap(([other, budget]) => {
    const keys = BUDGET_LIMITS.filter(
      (each) => budget[each] !== undefined && (other !== name || each !== key),
    );
    return keys.length > 0 && (other === name || appliesByItself(budget))
      ? [[other, lifted(keys)] as const]
      : [];
  });
  const change = {
    ...(guardrails && { guardrails: lifted(Object.keys(guardrails)) }),
    ...(others.length > 0 && { budgets: Object.fromEntries(others) }),
  };
  const alone = Object.keys(change).length > 0 ? [policySays(change), ...draft] : draft;
  return [...new Set([draft, alone]), ['Given the task names the model "scripted"', ...alone]];
}

function exceeding(name: string, budget: Budget, key: LimitKey): DraftScenario {
  const { all, more } = usingUp(budget, key);
  if (key !== 'max_cost') return [...all, more, refusedBy(name)];
  const over = dollars(money(budget.max_cost ?? '0') + money('0.01'));
  return [`When the agent makes a call that could cost $${over}`, refusedBy(name)];
}

export function exceedingBudget(
  policy: Policy,
  { at, budget: name = '' }: Limit,
): Pick<Mutant, 'title' | 'drafts'> {
  const [budget, key] = [policy.budgets.get(name), at.at(-1) as LimitKey];
  return {
    title: `The budget ${quoted(name)} cannot ${key === 'max_cost' ? 'be overspent' : `go past its ${key}`}`,
    drafts: () =>
      budget
        ? withRoom(policy, name, key, [...onBudget(policy, name, budget), ...exceeding(name, budget, key)])
        : [],
  };
}

/** Ways to use this share of a budget, and no more. */
export function reachingShare(policy: Policy, name: string, percent: number): DraftScenario[] {
  const budget = policy.budgets.get(name);
  const key = BUDGET_LIMITS.find((each) => Number(budget?.[each]) > 0);
  if (!budget || !key) return [];
  const count = Math.ceil((Number(budget[key]) * percent) / 100);
  const share =
    key === 'max_cost' ? dollars((money(budget.max_cost ?? '0') * BigInt(percent)) / 100n) : count;
  const { all } = usingUp({ ...budget, [key]: share }, key);
  // Tokens count when their call ends.
  const ending = key === 'max_tokens' ? ['When the running call ends at a cost of $0.00'] : [];
  return withRoom(policy, name, key, [...onBudget(policy, name, budget), ...all, ...ending]);
}

/** The budget that a key belongs to, with a limit by which a scenario can tell what it does. */
function limited({
  base: { policy },
  at,
}: WrittenKey): { policy: Policy; name: string; budget: Budget; limit: LimitKey } | undefined {
  const name = String(at[1]);
  const budget = policy.budgets.get(name);
  const keys = BUDGET_LIMITS.filter((key) => budget?.[key] !== undefined);
  const limit = keys.find((key) => Number(budget?.[key]) > 0) ?? keys[0];
  return budget && limit && { policy, name, budget, limit };
}

const FIRST_MOMENT = Date.parse('2026-03-02T09:00:00Z');
const RENEWALS_SEARCHED = 64;

/** The first moment at which only one of two budgets starts afresh, and whether that is the first of them. */
function firstDifference(one: Budget, other: Budget): { moment: number; renews: boolean } | undefined {
  for (let [time, count] = [FIRST_MOMENT, 0]; count < RENEWALS_SEARCHED && time < Infinity; count++) {
    const [own, others] = [
      periodOf(one, time).ends_at ?? Infinity,
      periodOf(other, time).ends_at ?? Infinity,
    ];
    if (own !== others) return { moment: Math.min(own, others), renews: own < others };
    time = own;
  }
  return undefined;
}

function renewedOtherwise(key: WrittenKey, value: string): Mutant[] {
  const found = limited(key);
  const other = found && policyWith(key, value)?.budgets.get(found.name);
  const difference = other && firstDifference(found.budget, other);
  if (!difference || Number(found.budget[found.limit]) === 0) return [];
  const { policy, name, budget, limit } = found;
  const { moment, renews } = difference;
  const { all, more } = usingUp(budget, limit);
  const draft = [
    ...onBudget(policy, name, budget),
    `Given the time is "${timeText(moment - 1000)}"`,
    ...all,
    `Given the time is "${timeText(moment)}"`,
    NEW_PLAN,
    more,
    renews ? ALLOWED : refusedBy(name),
  ];
  return [
    {
      at: key.at,
      value,
      change: `changed from ${String(key.written)} to ${value}`,
      title: `The budget ${quoted(name)} ${renews ? 'starts afresh on time' : 'does not start afresh early'}`,
      drafts: () => withRoom(policy, name, limit, draft),
    },
  ];
}

/** A shorter period where one is in common use, and else a longer one. */
const OTHER_PERIOD: Readonly<Record<Budget['per'], Budget['per']>> = {
  total: 'month',
  month: 'day',
  week: 'day',
  day: 'month',
  hour: 'minute',
  minute: 'hour',
};

export const periodMutants: KeyMutator = (key) =>
  renewedOtherwise(key, OTHER_PERIOD[key.written as Budget['per']]);

export const timeZoneMutants: KeyMutator = (key) =>
  ['UTC', 'Pacific/Auckland'].flatMap((zone) => renewedOtherwise(key, zone)).slice(0, 1);

/** Makes the condition false, and takes each of several values out of it, such as one team of a list. */
export const conditionMutants: KeyMutator = (key) => {
  const found = limited(key);
  if (!found) return [];
  const { policy, name, budget, limit } = found;
  const narrowings = withoutEachText(String(key.written)).map(({ text, ...edit }) => ({
    ...edit,
    title: `The budget ${quoted(name)} applies to ${quoted(text)}`,
  }));
  const never = {
    value: false,
    change: 'changed to false',
    title: `The budget ${quoted(name)} applies by itself`,
  };
  return [never, ...narrowings].flatMap((mutant): Mutant | [] => {
    const other = policyWith(key, mutant.value);
    const freed = other && labelsUnder(policy, name, budget).find((labels) => !applies(other, name, labels));
    if (!freed) return [];
    const draft = [...labelled(freed), ...exceeding(name, budget, limit)];
    return { ...mutant, at: key.at, drafts: () => withRoom(policy, name, limit, draft) };
  });
};

/** Without `each`, a budget no longer applies by itself, or else all the values share it. */
export const divisionMutants: KeyMutator = (key) => {
  const found = limited(key);
  if (!found) return [];
  const { policy, name, budget, limit } = found;
  const { when, each = '' } = budget;
  // A scenario has one key.
  if (when && each === 'key') return [];
  const { all, more } = usingUp(budget, limit);
  const [first] = labelsUnder(policy, name, budget);
  const another = possibleValues(policy, each, ['another', ...textsIn(when?.text ?? '')]).find(
    (value) => value !== first?.[each] && applies(policy, name, { ...first, [each]: value }),
  );
  const trial = when
    ? [...all, NEW_PLAN, ...labelled({ [each]: another ?? 'another' }), more, ALLOWED]
    : exceeding(name, budget, limit);
  return [
    {
      at: key.at,
      change: 'removed',
      title: `The budget ${quoted(name)} applies to each ${each}`,
      drafts: () => withRoom(policy, name, limit, [...onBudget(policy, name, budget), ...trial]),
    },
  ];
};
