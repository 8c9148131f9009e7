import type { Path } from '../../core/faults.js';
import type { Limits } from '../../core/limits.js';
import type { Policy } from '../../core/policy.js';
import type { ToolRule } from '../../core/tools/rules.js';
import type { ToolVerdict } from '../../core/tools/weigh.js';
import type { ScenarioPolicy } from '../../testing/scenario-policy.js';
import { valueAt } from '../../testing/value-at.js';
import { nudged } from './literals.js';
import { editedPolicy, type Mutant, quoted } from './mutant.js';
import { callOf, draftOf, exampleOf, type Trial, trialsFor, verdictOf } from './tool-trials.js';

type Edit = Pick<Mutant, 'at' | 'value' | 'change'>;

const MOST_DRAFTED = 5;
const LISTS = ['tool', 'after', 'runs'];

const strictness = ({ decision, approvers }: ToolVerdict): number =>
  ({ allow: 0, ask: approvers, deny: Infinity, error: Infinity })[decision];

/** An ask or a deny gets weaker by applying to less. */
function narrowings({ tools }: Policy, rule: ToolRule, at: Path, written: unknown): Edit[] {
  const { decision, approvers, more_than, per } = rule;
  const edits = LISTS.flatMap((key): Edit[] => {
    const list = valueAt(written, [key]);
    if (!Array.isArray(list) || list.length < 2) return [];
    return list.map((item, index) => ({
      at: [...at, key, index],
      change: `removed ${quoted(String(item))}`,
    }));
  });
  const set = (key: string, value: unknown, change: string): void =>
    void edits.push({ at: [...at, key], value, change });
  if (decision === 'deny' && tools.default !== 'ask') set('decision', 'ask', 'changed from deny to ask');
  if (decision === 'ask' && approvers === 1 && tools.default !== 'allow')
    set('decision', 'allow', 'changed from ask to allow');
  if (approvers > 1) set('approvers', approvers - 1, `lowered from ${approvers} to ${approvers - 1}`);
  if (more_than !== undefined)
    set('more_than', more_than + 1, `raised from ${more_than} to ${more_than + 1}`);
  if (per) set('per', undefined, 'removed, so that each plan counts for itself');
  return edits;
}

/** An allow gets weaker by applying to more. */
function widenings(rule: ToolRule, at: Path): Edit[] {
  return (['when', 'after', 'runs', 'more_than'] as const).flatMap((key) =>
    rule[key] === undefined ? [] : { at: [...at, key], change: 'removed' },
  );
}

export function toolRuleMutants(base: ScenarioPolicy, at: Path, rule: ToolRule, limits: Limits): Mutant[] {
  const { policy, source } = base;
  const removal = { at, change: `removed the rule ${quoted(rule.name)}` };
  const edits: Edit[] = [
    removal,
    ...(rule.decision === 'allow'
      ? widenings(rule, at)
      : narrowings(policy, rule, at, valueAt(source.document, at))),
    ...nudged(rule.when?.source ?? '').map(({ from, to, expression }) => ({
      at: [...at, 'when'],
      value: expression,
      change: `changed ${from} to ${to}`,
    })),
  ];
  return edits.flatMap((edit): Mutant | [] => {
    const changed = editedPolicy(base, edit.at, edit.value, limits)?.policy;
    if (!changed) return [];
    const trials = trialsFor(policy, rule, edit.value);
    const shows = (trial: Trial): boolean => {
      const [was, is] = [verdictOf(policy, trial), verdictOf(changed, trial)];
      if (was.decision === 'error') return false;
      return edit === removal ? strictness(is) !== strictness(was) : strictness(is) < strictness(was);
    };
    const telling = trials.filter(shows).slice(0, MOST_DRAFTED);
    // A smaller change is tried only if some call is known to show it. A rule's removal always is.
    if (telling.length === 0 && edit !== removal) return [];
    const drafted = telling.length > 0 ? telling : trials.slice(0, 1);
    return {
      ...edit,
      title: `The rule ${quoted(rule.name)} decides a tool call`,
      drafts: () => drafted.map((trial) => draftOf(policy, trial)),
    };
  });
}

export function defaultMutants(policy: Policy, at: Path): Mutant[] {
  const { default: decision } = policy.tools;
  const value = decision === 'deny' ? 'ask' : 'allow';
  const drafts = (): ReturnType<Mutant['drafts']> => [
    draftOf(policy, { call: callOf(policy, 'unheard_of'), before: [] }),
  ];
  return [
    {
      at,
      value,
      change: `changed from ${decision} to ${value}`,
      title: 'A tool with no rule does not just run',
      drafts,
    },
  ];
}

export function exemptionMutants({ guardrails }: Policy, at: Path, pattern: string): Mutant[] {
  const { max_repeats, max_cycles = 0 } = guardrails ?? {};
  const tool = exampleOf(pattern);
  const looping =
    max_repeats === undefined
      ? [
          `Given the agent has used the tools ${quoted(`wait, ${tool}`)} in turn ${max_cycles} times`,
          'Given the agent has used the tool "wait"',
        ]
      : [`Given the agent has used the tools ${quoted(tool)} in turn ${max_repeats} times`];
  const draft = [...looping, `When the agent uses the tool ${quoted(tool)}`, 'Then the tool call is allowed'];
  return [
    {
      at,
      change: `removed the exemption of ${quoted(pattern)}`,
      title: `${quoted(tool)} may be polled`,
      drafts: () => [draft],
    },
  ];
}
