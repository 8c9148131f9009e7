// Warns of names in a policy that no tool could have, since a rule on one guards nothing.
import { faultAt, type Path } from '../../core/faults.js';
import type { Policy } from '../../core/policy.js';
import { type Effect, rulesOn } from '../../core/rules/rule.js';
import type { PolicyFinding } from '../diagnostic.js';

const POSSIBLE_NAME = /^[\p{L}\p{M}\p{N}_.:/@*-]+$/u;
const COMPARISON = /^([A-Za-z_]\w*)\s*(>=|<=|==|!=|>|<|=)\s*\$?(.+)$/;

/** The conditions that someone probably meant by the text after a tool's name. */
function conditionsFor(text: string): string {
  const [, argument, operator, value = ''] = COMPARISON.exec(text) ?? [];
  if (argument === undefined) return `runs: ${JSON.stringify(text.replace(/[: ]?\*$/, ''))}`;
  const number = Number(value.replace(/,(?=\d{3}\b)/g, ''));
  const [type, literal] = Number.isFinite(number)
    ? ['double', Number.isInteger(number) ? number.toFixed(1) : number]
    : ['string', JSON.stringify(value.replace(/^["']|["']$/g, ''))];
  return `args: { ${argument}: ${type} }, when: 'args.${argument} ${operator === '=' ? '==' : operator} ${literal}'`;
}

function remedyFor(name: string, decision: Effect | undefined): string {
  const [, tool, inParentheses, rest = ''] =
    /^([\w.*-]+)\s*(?:\((.+)\)|(?:if |when )?(.*))$/s.exec(name) ?? [];
  const condition = inParentheses?.trim() ?? (COMPARISON.test(rest) ? rest : undefined);
  if (!decision || tool === undefined || condition === undefined)
    return 'Write each name as the model calls it, as an item of its own in a list.';
  return `Write this under tools.rules: { name: ${tool.replace(/\W/g, '')}_rule, tool: '${tool}', ${conditionsFor(condition)}, decision: ${decision} }`;
}

export function impossibleToolNames(policy: Pick<Policy, 'guardrails' | 'rules'>): PolicyFinding[] {
  const { guardrails } = policy;
  const check = (at: Path, names: readonly string[] = [], decision?: Effect): PolicyFinding[] =>
    names
      .map((name) => name.trim())
      .filter((name) => !POSSIBLE_NAME.test(name))
      .map((name) => ({
        severity: 'warning',
        ...faultAt(
          at,
          'impossible_tool',
          `has "${name}", which no model can call a tool. ${remedyFor(name, decision)}`,
        ),
      }));
  return [
    ...check(['guardrails', 'required_confirmations'], guardrails?.required_confirmations, 'ask'),
    ...check(['guardrails', 'repeat_exempt'], guardrails?.repeat_exempt),
    ...rulesOn(policy, 'tool').flatMap(({ at, tools, effect, conditions }) => [
      ...check([...at, 'tool'], tools, effect),
      ...conditions.flatMap(({ written }) => check([...at, 'after'], written.after as string[] | undefined)),
    ]),
  ];
}
