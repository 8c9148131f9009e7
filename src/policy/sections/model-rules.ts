import * as z from 'zod';
import { labelValue } from '../../core/labels.js';
import { factsForRules, type ModelCondition, type ModelRule } from '../../core/models/rules.js';
import { compile } from '../cel/compile.js';
import { CONDITION } from '../cel/results.js';
import { type CelScope, createScope } from '../cel/scope.js';
import { conditionSchema, type Member, textSchema } from '../section.js';

export const modelRuleSchema = z.strictObject({
  name: textSchema.describe('A name that no other model rule has.'),
  when: conditionSchema.optional().describe('CEL over labels and model. Default: always.'),
  require: conditionSchema.describe('CEL over labels and model: name, id, provider, tags, trains_on_data.'),
  message: textSchema.optional().describe('What a refusal says.'),
});

function scopeFor(labels: readonly string[]): CelScope {
  return createScope({
    labels: new Map(labels.map((name) => [name, 'string'])),
    model: new Map([
      ['name', 'string'],
      ['id', 'string'],
      ['provider', 'string'],
      ['tags', 'list<string>'],
      ['trains_on_data', 'bool'],
    ]),
  });
}

export function readModelRules(list: Member, declared: readonly string[]): ModelRule[] {
  const names = new Set<string>();
  let scope: CelScope | undefined;
  function readCondition(member: Member): ModelCondition | undefined {
    const compiled = compile(member, (scope ??= scopeFor(declared)), CONDITION);
    if (!compiled) return undefined;
    return {
      text: String(member.value),
      reads: compiled.reads,
      holds: (model, labels) =>
        compiled.evaluate({
          model: factsForRules(model),
          labels: new Map(declared.map((name) => [name, labelValue(labels, name)])),
        }),
    };
  }
  return list.items().flatMap((item): ModelRule | [] => {
    const rule = item.open(modelRuleSchema);
    if (!rule) return [];
    const name = rule.read('name')?.trim();
    const when = rule.member('when').value === undefined ? undefined : readCondition(rule.member('when'));
    const require = readCondition(rule.member('require'));
    const message = rule.read('message');
    if (name === undefined) return [];
    if (names.has(name))
      rule.member('name').fail('duplicate_name', `is "${name}", like an earlier rule. Rename one.`);
    names.add(name);
    return require ? { name, when, require, message } : [];
  });
}
