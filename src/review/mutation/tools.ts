import type { Policy } from '../../core/policy.js';
import type { Effect } from '../../core/rules/rule.js';
import { toolsNamed } from '../../policy/declared/names.js';
import { quoted } from '../gherkin.js';
import { meaning } from '../trials/declared.js';
import { draftOf, plainCall, plainTools } from '../trials/tool-drafts.js';
import { alone } from './limits.js';
import type { KeyMutator } from './mutant.js';

function exampleOf({ declared_tools }: Policy, pattern: string, effect: Effect): string {
  const [declared] = toolsNamed(declared_tools, [pattern], effect).filter(({ name }) => !name.includes('*'));
  return declared?.name ?? pattern.replaceAll('*', 'something');
}

export const toolDefaultMutants: KeyMutator = ({ base: { policy }, at, written }) => {
  if (written === 'allow') return [];
  const value = written === 'deny' ? 'ask' : 'allow';
  return [
    {
      at,
      value,
      change: `changed from ${policy.tools.default} to ${value}`,
      title: 'A tool with no rule does not just run',
      drafts: () => [draftOf(policy, plainCall(policy, 'unheard_of'))],
    },
  ];
};

export const confirmationMutants: KeyMutator = ({ base: { policy }, at, written }) => {
  const tool = String(written);
  // If the tool is listed twice, removing one line changes nothing.
  if (policy.guardrails?.required_confirmations?.lastIndexOf(tool) !== at.at(-1)) return [];
  const draft = [
    `When the agent uses the tool ${quoted(exampleOf(policy, tool, 'ask'))}`,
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
};

export const exemptionMutants: KeyMutator = ({ base: { policy }, at, written }) => {
  const { max_repeats, max_cycles = 0 } = policy.guardrails ?? {};
  const [tool, [other = '']] = [exampleOf(policy, String(written), 'allow'), plainTools(policy, ['wait'])];
  const looping =
    max_repeats === undefined
      ? [
          ...meaning(policy, [{ name: other }]),
          `Given the agent has used the tools ${quoted(`${other}, ${tool}`)} in turn ${max_cycles} times`,
          `Given the agent has used the tool ${quoted(other)}`,
        ]
      : [`Given the agent has used the tools ${quoted(tool)} in turn ${max_repeats} times`];
  const draft = [...looping, `When the agent uses the tool ${quoted(tool)}`, 'Then the tool call is allowed'];
  const change = `removed the exemption of ${quoted(String(written))}`;
  return [{ at, change, title: `${quoted(tool)} may be polled`, drafts: () => [draft] }];
};
