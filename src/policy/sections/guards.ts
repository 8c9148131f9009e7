import * as z from 'zod';
import type { CustomGuard, Guards } from '../../core/sessions/guards.js';
import { compile } from '../cel/compile.js';
import { CONDITION } from '../cel/results.js';
import { createScope, type Variables } from '../cel/scope.js';
import { conditionSchema, type Member, textSchema } from '../section.js';
import { amountSchema } from './price.js';

const costSchema = z.strictObject({
  input_above: amountSchema('Dollars for a million input tokens, above which a pick needs consent.'),
  output_above: amountSchema('Dollars for a million output tokens, above which a pick needs consent.'),
});

const dataPolicySchema = z.strictObject({
  model_patterns: z
    .array(textSchema)
    .nullish()
    .describe('Names of models whose vendor may train on data. * is any text.'),
  label: textSchema.optional().describe('A label for the warning.'),
});

const customSchema = z.strictObject({
  name: textSchema.describe('A name that no other custom guard has.'),
  when: conditionSchema.describe('CEL over pick.model and pick.provider, which may be null.'),
  message: textSchema.optional().describe('The warning that the user sees.'),
});

export const guardsSchema = z.strictObject({
  consent: z
    .enum(['user', 'operator'])
    .optional()
    .describe("operator: no session's own confirmation is enough. Default: user."),
  cost: costSchema.nullish().describe('Asks for consent to an expensive model.'),
  data_policy: dataPolicySchema
    .nullish()
    .describe('Asks for consent to a model whose vendor may train on data.'),
  custom: z.array(customSchema).nullish().describe('Asks for consent when a condition holds.'),
});

// The provider may be null, and only `dyn` can be compared with both text and null.
const PICK: Variables = {
  pick: new Map([
    ['model', 'string'],
    ['provider', 'dyn'],
  ]),
};

function readCustomGuards(list: Member): CustomGuard[] {
  const names = new Set<string>();
  return list.items().flatMap((item): CustomGuard | [] => {
    const guard = item.open(customSchema);
    if (!guard) return [];
    const name = guard.read('name');
    const when = compile(guard.member('when'), createScope(PICK), CONDITION);
    const message = guard.read('message') ?? 'The policy asks for consent to this pick.';
    if (name === undefined) return [];
    // Consent is recorded by a guard's name.
    if (names.has(name))
      guard.member('name').fail('duplicate_name', `is "${name}", like an earlier guard. Rename one.`);
    names.add(name);
    if (!when) return [];
    return {
      name,
      check: (pick) => (when.evaluate({ pick: new Map(Object.entries(pick)) }) ? message : null),
    };
  });
}

export function readGuards(member: Member): Guards {
  const guards = member.section(guardsSchema);
  const cost = guards.read('cost') ?? undefined;
  const data = guards.read('data_policy');
  return {
    consent: guards.read('consent'),
    cost,
    data_policy: data ? { ...data, model_patterns: data.model_patterns ?? [] } : undefined,
    custom: readCustomGuards(guards.member('custom')),
  };
}
