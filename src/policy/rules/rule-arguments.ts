// The arguments that a tool rule may read: those under its `args`, and those of the declared tools that it names.
import * as z from 'zod';
import { describeValue } from '../../core/faults.js';
import { isMapping, type Json } from '../../core/json.js';
import type { ArgumentField, Condition } from '../../core/rules/rule.js';
import { suggestion } from '../../core/suggest.js';
import type { DeclaredTool, Shape } from '../../core/tools/declared.js';
import type { Shapes } from '../cel/misspellings.js';
import type { FieldTypes } from '../cel/scope.js';
import { fieldsAskedAbout } from '../cel/syntax.js';
import { ANY, anyOf, isUnknownField } from '../declared/shape.js';
import type { Member } from '../section.js';
import { checkFieldName } from '../sections/gates.js';
import { coerceArgument } from './arguments.js';

const typeSchema = z.enum(['bool', 'int', 'double', 'string', 'list', 'map']);

const longFormSchema = z.strictObject({
  type: typeSchema.describe('The type of the argument.'),
  default: z.unknown().optional().describe('Without one, a call that lacks the argument is refused.'),
});

export const argsSchema = z.record(z.string(), z.union([typeSchema, longFormSchema]));

function readArgument(name: string, member: Member): ArgumentField | undefined {
  checkFieldName(name, member);
  const long = isMapping(member.value) ? member.section(longFormSchema) : undefined;
  const type = long ? long.read('type') : member.read(typeSchema);
  const given = long?.member('default');
  if (!type || given?.value === undefined) return type && { name, type };
  const read = coerceArgument(given.value, type);
  if ('value' in read) return { name, type, default: read.value };
  given.fail('wrong_type', `must be ${read.expected}, but it is ${describeValue(given.value)}.`);
  return { name, type };
}

const namesOf = (tools: readonly DeclaredTool[]): string =>
  tools.length > 3 ? `${namesOf(tools.slice(0, 3))} and others` : tools.map(({ name }) => name).join(', ');

export class RuleArguments {
  readonly types: FieldTypes;
  readonly shapes: Shapes;
  readonly #rule: Member;
  readonly #tools: readonly DeclaredTool[];
  /** The arguments of any of the tools. */
  readonly #all: Shape;
  /** Those under `args`. One that has a fault is undefined. */
  readonly #written: ReadonlyMap<string, ArgumentField | undefined>;

  constructor(rule: Member, tools: readonly DeclaredTool[]) {
    this.#rule = rule;
    this.#tools = tools;
    this.#all = anyOf(tools.map((tool) => tool.arguments));
    const entries = rule.child('args').entries();
    this.#written = new Map(entries.map(([name, member]) => [name, this.#readWritten(name, member)]));

    const names = [...new Set([...this.#all.fields, ...this.#written.keys()])];
    const shapes = names.map((name) => [name, this.#shapeOf(name)] as const);
    this.types = new Map(shapes.map(([name, { type }]) => [name, type]));
    this.shapes = new Map(shapes.map(([name, shape]) => [`args.${name}`, shape]));
  }

  #without(name: string): DeclaredTool[] {
    return this.#tools.filter((tool) => !tool.arguments.field(name));
  }

  #readWritten(name: string, member: Member): ArgumentField | undefined {
    const [field, lacking] = [readArgument(name, member), this.#without(name)];
    if (isUnknownField(this.#all, name))
      member.fail(
        'unknown_argument',
        `is no argument of ${namesOf(this.#tools)}.${suggestion(name, this.#all.fields)}`,
      );
    else if (field && field.default === undefined && lacking.length > 0)
      member.fail('unknown_argument', `needs a default, since it is no argument of ${namesOf(lacking)}.`);
    return field;
  }

  /** What `args` says of an argument wins over the schema. */
  #shapeOf(name: string): Shape {
    const declared = this.#all.field(name) ?? ANY;
    if (!this.#written.has(name)) return declared;
    const { type = 'dyn', default: fallback } = this.#written.get(name) ?? {};
    if (type !== declared.type) return { ...ANY, type };
    const more: Json[] = fallback === undefined || typeof fallback === 'object' ? [] : [String(fallback)];
    return { ...declared, values: declared.values && [...declared.values, ...more] };
  }

  /** A schema's default stands in only if every tool states it, and the rule does not ask whether the argument came. */
  #inferred(name: string, isAskedAbout: boolean): ArgumentField {
    const { type, values, default: stated } = this.#shapeOf(name);
    const isShared = this.#tools.every((tool) => tool.arguments.fields.includes(name));
    const read = stated === undefined || isAskedAbout || !isShared ? undefined : coerceArgument(stated, type);
    return { name, type, values, inferred: true, ...(read && 'value' in read && { default: read.value }) };
  }

  /** The arguments that a call is read for. It reports one that some tool of the rule could never be judged without. */
  fieldsFor(conditions: readonly Condition[]): ArgumentField[] {
    const expressions = conditions.flatMap(({ expressions: keys, written, reads }) =>
      keys.flatMap((key) => (typeof written[key] === 'string' ? { key, text: written[key], reads } : [])),
    );
    const asked = this.#tools.length > 0 ? expressions.flatMap(({ text }) => fieldsAskedAbout(text)) : [];
    const tellsToolsApart = expressions.some(({ reads }) => reads.includes('tool'));
    const fields = new Map(this.#written);
    for (const { key, reads } of expressions) {
      for (const name of this.#all.fields.filter(
        (each) => reads.includes(`args.${each}`) && !fields.has(each),
      )) {
        const [isAskedAbout, lacking] = [asked.includes(`args.${name}`), this.#without(name)];
        fields.set(name, this.#inferred(name, isAskedAbout));
        if (lacking.length === 0 || isAskedAbout || tellsToolsApart) continue;
        const predicate = `reads args.${name}, which is no argument of ${namesOf(lacking)}. Ask has(args.${name}) first, or give that tool a rule of its own.`;
        this.#rule.child(key).fail('unknown_argument', predicate);
      }
    }
    return [...fields.values()].filter((field) => field !== undefined);
  }
}
