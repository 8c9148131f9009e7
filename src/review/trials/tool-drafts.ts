// The scenario that acts out a sample of a tool call.
import type { Policy } from '../../core/policy.js';
import { namesExactly } from '../../core/tools/names.js';
import { rulesFor } from '../../core/tools/rules.js';
import { type ToolVerdict, weighCall } from '../../core/tools/weigh.js';
import { declaredAs } from '../../testing/declared-tools.js';
import { type DraftScenario, labelled, quoted } from '../gherkin.js';
import { meaning } from './declared.js';
import { fieldsIn, filled, type Sample } from './samples.js';
import { circumstancesOf, pastOf, toolValues } from './tool-samples.js';

export const verdictOn = (policy: Policy, sample: Sample): ToolVerdict =>
  weighCall(policy, circumstancesOf(sample, policy.guardrails?.required_confirmations));

/** A call of a tool, with the arguments that its rules need. */
export const plainCall = (policy: Policy, name: string): Sample =>
  filled(new Map([['tool', name]]), toolValues(rulesFor(policy, { name }), policy.labels).values);

function using(sample: Sample): string {
  const typed = (value: unknown): string =>
    typeof value === 'string'
      ? `'${value.replaceAll("'", "''")}'`
      : JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  const pairs = Object.entries(fieldsIn(sample, 'args')).map(([name, value]) => `${name}: ${typed(value)}`);
  return `the tool ${quoted(String(sample.get('tool')))}${pairs.length > 0 ? ` with ${quoted(pairs.join(', '))}` : ''}`;
}

function outcomeOf({ decision, approvers, rules: [rule] }: ToolVerdict): string {
  if (decision === 'deny') return `is denied by ${quoted(rule.replace(/^tools\.rules\./, ''))}`;
  if (decision === 'ask') return `waits for approval${approvers > 1 ? ` from ${approvers} operators` : ''}`;
  return decision === 'allow' ? 'is allowed' : 'is refused with "rule_error"';
}

/** It expects what the policy says of the call. */
export function draftOf(policy: Policy, sample: Sample): DraftScenario {
  const [key, now] = ['key', 'now'].map((input) => sample.get(input) as string | undefined);
  const { tool, calls, elsewhere } = pastOf(sample);
  const earlier = tool === undefined ? [] : [plainCall(policy, tool)];
  const first = earlier.map((call) => `Given the agent has used ${using(call)}`);
  return [
    ...meaning(
      policy,
      [...earlier, sample].map((call) => ({
        name: String(call.get('tool')),
        arguments: fieldsIn(call, 'args'),
      })),
    ),
    ...labelled(fieldsIn(sample, 'labels')),
    ...(key === undefined ? [] : [`Given the agent's key is named ${quoted(key)}`]),
    ...(now === undefined ? [] : [`Given the time is "${now}"`]),
    ...first,
    ...Array<string>(calls).fill(`Given the agent has used ${using(sample)}`),
    ...(elsewhere ? ['Given the agent works on the plan "another"', ...first] : []),
    `When the agent uses ${using(sample)}`,
    `Then the tool call ${outcomeOf(verdictOn(policy, sample))}`,
  ];
}

/** A rule on several tools reads the arguments of them all, so the plainest draft has only those of its own tool. */
export function draftsOf(policy: Policy, sample: Sample): DraftScenario[] {
  const shape = declaredAs(policy, String(sample.get('tool')))?.arguments;
  const foreign = Object.keys(fieldsIn(sample, 'args')).filter((name) => shape && !shape.field(name));
  const plain = new Map([...sample, ...foreign.map((name) => [`args.${name}`, undefined] as const)]);
  return (foreign.length > 0 ? [plain, sample] : [sample]).map((each) => draftOf(policy, each));
}

/** Tools that any scenario can use: declared ones that are simply allowed, and then the `invented` ones. */
export function plainTools(policy: Policy, invented: readonly string[]): string[] {
  const isPlain = (name: string): boolean =>
    !name.includes('*') &&
    !namesExactly(policy.guardrails?.repeat_exempt ?? [], { name }) &&
    verdictOn(policy, new Map([['tool', name]])).decision === 'allow';
  return [...(policy.declared_tools ?? []).map(({ name }) => name).filter(isPlain), ...invented];
}
