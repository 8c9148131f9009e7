import * as z from 'zod';
import { type Budget, BUDGET_LIMITS, BUDGET_PERIODS } from '../../core/budgets/budget.js';
import type { DeclaredLabels } from '../../core/labels.js';
import { dollarsSchema } from '../../core/money.js';
import { countSchema } from '../../core/plans/guardrails.js';
import type { Limit } from '../../core/rules/limit.js';
import { suggestion } from '../../core/suggest.js';
import { compile } from '../cel/compile.js';
import { CONDITION } from '../cel/results.js';
import { labelFields, scopeWithLabels } from '../cel/scope.js';
import { FACTS } from '../key-facts.js';
import { conditionSchema, type Member } from '../section.js';

function isTimeZone(timeZone: string): boolean {
  // Newer versions of Node also take an offset, and a policy must mean the same on all of them.
  if (!/^[a-z]/i.test(timeZone)) return false;
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

const PERCENT = { error: 'must be a whole percent from 1 to 100, such as 80' };

export const budgetSchema = z.strictObject({
  max_cost: dollarsSchema.optional().describe('US dollars that may be spent in each period.'),
  max_calls: countSchema.optional().describe('Model calls that may start in each period.'),
  max_tokens: countSchema.optional().describe('Tokens, in and out, that may be used in each period.'),
  per: z
    .enum(BUDGET_PERIODS)
    .default('total')
    .describe('When the budget starts afresh. A week begins on Monday.')
    .register(FACTS, { noun: 'The period of the budget {1}' }),
  when: conditionSchema
    .optional()
    .describe('CEL over labels. The budget applies by itself to the calls for which it is true.')
    .register(FACTS, { noun: 'The condition of the budget {1}' }),
  each: z
    .string()
    .optional()
    .describe(
      'The name of a label, or the word key. The budget applies by itself, and each value has the whole of its limits.',
    )
    .register(FACTS, { noun: 'What the budget {1} is divided by' }),
  alert_at_percent: z
    .array(z.int(PERCENT).min(1, PERCENT).max(100, PERCENT))
    .refine((percents) => new Set(percents).size === percents.length, {
      error: 'must name each percent once',
    })
    .optional()
    .describe('The shares of its limits at which budget.alert is sent, once in each period.')
    .register(FACTS, {
      items: {
        added: ['other', 'The budget {1} now alerts at {item}%.'],
        removed: ['other', 'The budget {1} no longer alerts at {item}%.'],
      },
    }),
  time_zone: z
    .string()
    .refine(isTimeZone, { error: 'must be a time zone, such as Europe/Berlin or UTC' })
    .default('UTC')
    .describe('The IANA time zone in which its periods begin.')
    .register(FACTS, { noun: 'The time zone of the budget {1}' }),
});

export function readBudgets(section: Member, declared: DeclaredLabels): Map<string, Budget> {
  function readCondition(member: Member): Budget['when'] {
    const compiled = compile(member, scopeWithLabels(declared), CONDITION);
    return (
      compiled && {
        text: compiled.text,
        holds: (labels) => compiled.evaluate({ labels: labelFields(labels) }),
      }
    );
  }

  const divisions = ['key', ...declared.labels];
  const budgets = new Map<string, Budget>();
  for (const [name, member] of section.entries()) {
    member.checkName();
    const read = member.read(budgetSchema);
    if (!read) continue;
    const { when, ...budget } = read;
    if (budget.alert_at_percent?.length === 0) delete budget.alert_at_percent;
    if (budget.alert_at_percent && BUDGET_LIMITS.every((key) => budget[key] === undefined))
      member
        .child('alert_at_percent')
        .fail('invalid_value', 'has no limit to be a share of. Add max_cost, max_calls or max_tokens.');
    if (budget.each !== undefined && !divisions.includes(budget.each)) {
      const hint = suggestion(budget.each, divisions);
      member
        .child('each')
        .fail(
          'unknown_input',
          `is "${budget.each}", which is neither key nor a declared label.${hint} To use it, add it under labels.`,
        );
    }
    budgets.set(name, when === undefined ? budget : { ...budget, when: readCondition(member.child('when')) });
  }
  return budgets;
}

const COUNTED = { max_cost: 'that', max_calls: 'calls that', max_tokens: 'tokens that' };

export function limitsOfBudgets(budgets: ReadonlyMap<string, Budget>): Limit[] {
  return [...budgets].flatMap(([budget, values]) =>
    BUDGET_LIMITS.flatMap((key): Limit | [] => {
      const [at_most, isMoney] = [values[key], key === 'max_cost'];
      if (at_most === undefined) return [];
      const noun = `${COUNTED[key]} the budget ${JSON.stringify(budget)} ${isMoney ? 'may spend' : 'allows'}`;
      return { at: ['budgets', budget, key], budget, noun, unit: isMoney ? 'dollars' : 'count', at_most };
    }),
  );
}
