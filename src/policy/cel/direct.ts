import type { ASTNode } from '@marcbachmann/cel-js';
import { fieldAccess } from './inspect.js';
import type { Bindings, Variables } from './scope.js';

type Value = boolean | bigint | number | string;

interface Direct {
  /** A CEL type. Operands that differ in it are left to the interpreter, which knows how they compare. */
  readonly type: string;
  readonly run: (values: Bindings) => Value;
}

type Run = Direct['run'];

const LITERAL_TYPES: Readonly<Record<string, string>> = {
  boolean: 'bool',
  bigint: 'int',
  number: 'double',
  string: 'string',
};

const BINARY = {
  '&&': (left, right) => (values) => left(values) && right(values),
  '||': (left, right) => (values) => left(values) || right(values),
  '==': (left, right) => (values) => left(values) === right(values),
  '!=': (left, right) => (values) => left(values) !== right(values),
  '<': (left, right) => (values) => left(values) < right(values),
  '<=': (left, right) => (values) => left(values) <= right(values),
  '>': (left, right) => (values) => left(values) > right(values),
  '>=': (left, right) => (values) => left(values) >= right(values),
} satisfies Record<string, (left: Run, right: Run) => Run>;

function field(node: ASTNode, variables: Variables): Direct | undefined {
  const [variable = '', name = ''] = fieldAccess(node) ?? [];
  const type = Object.hasOwn(variables, variable) ? variables[variable]?.get(name) : undefined;
  if (type === undefined || type === 'dyn') return undefined;
  const run: Run = (values) => {
    const value = values[variable]?.get(name);
    if (value === undefined) throw new RangeError(`${variable}.${name} has no value`);
    return value as Value;
  };
  return { type, run };
}

/**
 * Compiles a type-checked expression to plain closures, which run several times faster than the
 * interpreter. It takes only what most rules are made of and what cannot fail: inputs, literals, logic,
 * comparisons and `in` a list of literals. For anything else it gives undefined.
 */
export function compileDirect(node: ASTNode, variables: Variables): Direct | undefined {
  const direct = (child: ASTNode): Direct | undefined => compileDirect(child, variables);
  switch (node.op) {
    case 'value': {
      const type = LITERAL_TYPES[typeof node.args];
      const value = node.args as Value;
      return type === undefined ? undefined : { type, run: () => value };
    }
    case '.':
      return field(node, variables);
    case '!_': {
      const operand = direct(node.args);
      return operand && { type: 'bool', run: (values) => !operand.run(values) };
    }
    case '?:': {
      const [condition, yes, no] = node.args.map(direct);
      if (!condition || !yes || yes.type !== no?.type) return undefined;
      return { type: yes.type, run: (values) => (condition.run(values) ? yes : no).run(values) };
    }
    case 'in': {
      const [item, list] = [direct(node.args[0]), node.args[1]];
      if (!item || list.op !== 'list') return undefined;
      if (!list.args.every((choice) => choice.op === 'value' && direct(choice)?.type === item.type))
        return undefined;
      const choices = new Set<unknown>(list.args.map(({ args }) => args));
      return { type: 'bool', run: (values) => choices.has(item.run(values)) };
    }
    case '&&':
    case '||':
    case '==':
    case '!=':
    case '<':
    case '<=':
    case '>':
    case '>=': {
      const [left, right] = node.args.map(direct);
      if (!left || left.type !== right?.type) return undefined;
      return { type: 'bool', run: BINARY[node.op](left.run, right.run) };
    }
    default:
      return undefined;
  }
}
