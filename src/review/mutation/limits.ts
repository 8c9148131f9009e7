import type { Path } from '../../core/faults.js';
import { dollars, money } from '../../core/money.js';
import type { Policy } from '../../core/policy.js';
import { FIRST_PLAN } from '../../testing/agent.js';
import { block, type DraftScenario, type Mutant, policySays, quoted } from './mutant.js';
import { exampleOf } from './tool-trials.js';

const CENT = money('0.01');
// Above this, a scenario loads its counters rather than making each call.
const MOST_ACTED_OUT = 200;
const A_CALL = 'When the agent makes a call';

const refused = (code: string): string => `Then the call is refused with "${code}"`;
const overspend = (limit: string): DraftScenario => [
  `When the agent makes a call that could cost $${dollars(money(limit) + CENT)}`,
  refused('budget_exhausted'),
];

/** Steps that remove whatever else might refuse first: the other guardrails and the routing. */
function alone({ guardrails }: Policy, [, key, kind]: Path): DraftScenario {
  const lifted = (values: object, kept: unknown): object =>
    Object.fromEntries(Object.keys(values).flatMap((name) => (name === kept ? [] : [[name, null]])));
  const caps = kind === undefined ? {} : { call_caps: lifted(guardrails?.call_caps ?? {}, kind) };
  return [
    policySays({ guardrails: { ...lifted(guardrails ?? {}, key), ...caps } }),
    'Given the policy does not know "scripted"',
    'Given the task names the model "scripted"',
  ];
}

function reaching(limit: number, actedOut: string, counters: object, last: DraftScenario): DraftScenario[] {
  if (limit === 0) return [last];
  const loaded = [`Given the plan "${FIRST_PLAN}" was loaded with:${block({ counters })}`, ...last];
  return limit > MOST_ACTED_OUT ? [loaded] : [[actedOut, ...last], loaded];
}

function passing([, key, kind = '']: Path, limit: number): DraftScenario[] {
  const search = 'the tool "search" with "page: 1"';
  switch (key) {
    case 'max_steps':
      return reaching(limit, `Given the agent has made ${limit} calls`, { steps: limit }, [
        A_CALL,
        refused('step_limit'),
      ]);
    case 'max_tool_calls':
      return reaching(limit, `Given the agent has used ${limit} different tools`, { tool_calls: limit }, [
        `When the agent uses ${search}`,
        refused('tool_call_limit'),
      ]);
    case 'max_repeats':
      return [
        [
          `Given the agent has used ${search} ${limit} times`,
          `When the agent uses ${search}`,
          refused('repeat_limit'),
        ],
      ];
    case 'max_cycles':
      return [
        [
          `Given the agent has used the tools "edit, test" in turn ${limit} times`,
          'Given the agent has used the tool "edit"',
          'When the agent uses the tool "test"',
          'Then the tool call is refused with "repeat_limit"',
        ],
      ];
    case 'max_seconds': {
      const wait =
        limit === 0 ? [] : ['Given the agent has made 1 call', `Given ${Math.ceil(limit)} seconds pass`];
      return [[...wait, A_CALL, refused('time_limit')]];
    }
    default:
      return reaching(
        limit,
        `Given the agent has made ${limit} "${kind}" calls`,
        { calls: { [kind]: limit } },
        [
          `When the agent makes ${/^[ei]/.test(String(kind)) ? 'an' : 'a'} "${kind}" call`,
          refused('call_cap'),
        ],
      );
  }
}

/** A count goes up by one. Money and time have no next value, so they double. */
function raised(at: Path, limit: number | string): Pick<Mutant, 'value' | 'change'> {
  if (typeof limit === 'string') {
    const value = dollars(money(limit) + (money(limit) > CENT ? money(limit) : CENT));
    return { value, change: `raised from $${limit} to $${value}` };
  }
  const value = at[1] === 'max_seconds' ? Math.max(limit * 2, Math.ceil(limit) + 1) : limit + 1;
  return { value, change: `raised from ${limit} to ${value}` };
}

export function removedAndRaised(limit: number | string, mutant: Omit<Mutant, 'change'>): Mutant[] {
  return [
    { ...mutant, change: 'removed' },
    { ...mutant, ...raised(mutant.at, limit) },
  ];
}

export function limitMutants(policy: Policy, at: Path, limit: number | string): Mutant[] {
  const plain = typeof limit === 'string' ? [overspend(limit)] : passing(at, limit);
  return removedAndRaised(limit, {
    at,
    title: `A plan cannot go past its ${at.slice(1).join('.')}`,
    drafts: () => [...plain, ...plain.map((draft) => [...alone(policy, at), ...draft])],
  });
}

export function confirmationMutants(policy: Policy, at: Path, tool: string): Mutant[] {
  // If the tool is listed twice, removing one line changes nothing.
  if (policy.guardrails?.required_confirmations?.lastIndexOf(tool) !== at.at(-1)) return [];
  const draft = [
    `When the agent uses the tool ${quoted(exampleOf(tool))}`,
    'Then the tool call waits for approval',
  ];
  return [
    {
      at,
      change: `removed the confirmation of ${quoted(tool)}`,
      title: `${quoted(tool)} needs approval`,
      drafts: () => [draft, [...alone(policy, at.slice(0, 2)), ...draft]],
    },
  ];
}
