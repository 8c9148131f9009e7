import type { Path } from '../../core/faults.js';
import { dollars, money } from '../../core/money.js';
import { PLAN_LIMITS, type PlanLimit } from '../../core/plans/guardrails.js';
import type { Policy } from '../../core/policy.js';
import type { Limit } from '../../core/rules/limit.js';
import { FIRST_PLAN } from '../../testing/agent.js';
import { block, type DraftScenario, MOST_ACTED_OUT, policySays, quoted } from '../gherkin.js';
import { meaning } from '../trials/declared.js';
import { plainTools } from '../trials/tool-drafts.js';
import { exceedingBudget } from './budgets.js';
import type { Mutant } from './mutant.js';

const CENT = money('0.01');

/** Steps that remove whatever else might refuse first: the other guardrails and the routing. */
export function alone({ guardrails }: Policy, [, key, kind]: Path): DraftScenario {
  const lifted = (values: object, kept: unknown): object =>
    Object.fromEntries(Object.keys(values).flatMap((name) => (name === kept ? [] : [[name, null]])));
  const caps = kind === undefined ? {} : { call_caps: lifted(guardrails?.call_caps ?? {}, kind) };
  return [
    policySays({ guardrails: { ...lifted(guardrails ?? {}, key), ...caps } }),
    'Given the policy does not know "scripted"',
    'Given the task names the model "scripted"',
  ];
}

/** Ways to have used `count` of a counter, and then to ask for one more. */
function counting(count: number, actedOut: string, counters: object, more: string): DraftScenario[] {
  if (count === 0) return [[more]];
  const loaded = [`Given the plan "${FIRST_PLAN}" was loaded with:${block({ counters })}`, more];
  return count > MOST_ACTED_OUT ? [loaded] : [[actedOut, more], loaded];
}

function waysWithTools(policy: Policy, count: number): DraftScenario[] {
  const [one = '', other = ''] = plainTools(policy, ['search', 'edit']);
  const [first, second] = [`the tool ${quoted(one)}`, `the tool ${quoted(other)}`];
  const different = `Given the agent has used ${count} different tools`;
  const ofOne = [
    ...counting(count, different, { tool_calls: count }, `When the agent uses ${first}`),
    [
      `Given the agent has used the tools ${quoted(one)} in turn ${count} times`,
      `When the agent uses ${first}`,
    ],
  ];
  const inTurn = [
    ...meaning(policy, [{ name: one }, { name: other }]),
    `Given the agent has used the tools ${quoted(`${one}, ${other}`)} in turn ${count} times`,
    `Given the agent has used ${first}`,
    `When the agent uses ${second}`,
  ];
  return [...ofOne.map((steps) => [...meaning(policy, [{ name: one }]), ...steps]), inTurn];
}

/** Everything that an agent can do `count` times and then once more. Running them shows which one a limit counts. */
function waysPast(
  policy: Policy,
  { key, unit, onTools }: PlanLimit,
  most: Limit['at_most'],
): DraftScenario[] {
  const [count, call] = [Number(most), 'When the agent makes a call'];
  if (unit === 'dollars') return [[`${call} that could cost $${dollars(money(String(most)) + CENT)}`]];
  if (unit === 'seconds')
    return [
      count === 0
        ? [call]
        : ['Given the agent has made 1 call', `Given ${Math.ceil(count)} seconds pass`, call],
    ];
  if (onTools) return waysWithTools(policy, count);
  const [, kind] = key.split('.');
  if (kind === undefined)
    return counting(count, `Given the agent has made ${count} calls`, { steps: count }, call);
  const more = `When the agent makes ${/^[ei]/.test(kind) ? 'an' : 'a'} "${kind}" call`;
  return counting(
    count,
    `Given the agent has made ${count} "${kind}" calls`,
    { calls: { [kind]: count } },
    more,
  );
}

function exceedingGuardrail(policy: Policy, { at, at_most }: Limit): Pick<Mutant, 'title' | 'drafts'> {
  const key = at.slice(1).join('.');
  const plain = PLAN_LIMITS.filter((row) => row.key === key).flatMap((row) =>
    waysPast(policy, row, at_most).map((steps) => [...steps, `Then the call is refused with "${row.code}"`]),
  );
  return {
    title: `A plan cannot go past its ${key}`,
    drafts: () => [...plain, ...plain.map((draft) => [...alone(policy, at), ...draft])],
  };
}

/** A count goes up by one. Money and time have no next value, so they double. */
function raised({ unit, at_most: most }: Limit): Pick<Mutant, 'value' | 'change'> {
  if (typeof most === 'string') {
    const value = dollars(money(most) + (money(most) > CENT ? money(most) : CENT));
    return { value, change: `raised from $${most} to $${value}` };
  }
  const value = unit === 'seconds' ? Math.max(most * 2, Math.ceil(most) + 1) : most + 1;
  return { value, change: `raised from ${most} to ${value}` };
}

export function limitMutants(policy: Policy, limit: Limit): Mutant[] {
  const starter = (limit.budget === undefined ? exceedingGuardrail : exceedingBudget)(policy, limit);
  return [{ change: 'removed' }, raised(limit)].map((edit) => ({ ...starter, ...edit, at: limit.at }));
}
