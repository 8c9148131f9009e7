import { ParseError, type ParseResult, type TypeCheckResult } from '@marcbachmann/cel-js';
import { describeError } from '../../core/errors.js';
import { describeValue } from '../../core/faults.js';
import type { Member } from '../section.js';
import { inspect, suggestField } from './inspect.js';
import type { ResultType } from './results.js';
import type { Bindings, CelScope } from './scope.js';

export interface Compiled<T> {
  readonly evaluate: (values: Bindings) => T;
  readonly reads: readonly string[];
}

const sentence = (error: unknown): string => `${describeError(error).replace(/\.$/, '')}.`;

/** The CEL type of a value that YAML has already read. */
function literalType(value: unknown): string | undefined {
  if (typeof value === 'boolean') return 'bool';
  if (Number.isFinite(value)) return Number.isInteger(value) ? 'int' : 'double';
  return Array.isArray(value) && value.every((item) => typeof item === 'string') ? 'list<string>' : undefined;
}

function compileLiteral<T>(member: Member, resultType: ResultType<T>): Compiled<T> | undefined {
  const { value } = member;
  const expectation = `must be ${resultType.description}, or a CEL expression for it`;
  if (value === undefined) return member.fail('missing_key', `is missing. It ${expectation}.`);
  if (!resultType.types.test(literalType(value) ?? '')) {
    return member.fail('wrong_type', `${expectation}, but it is ${describeValue(value)}.`);
  }
  return { evaluate: () => resultType.convert(value), reads: [] };
}

function explainCheck({ error }: TypeCheckResult, { variables }: CelScope): string {
  const name: unknown = error?.code === 'unknown_variable' ? error.node?.args : undefined;
  if (typeof name !== 'string') return `does not type-check: ${sentence(error)}`;
  const hint = suggestField(variables, name);
  return `names ${name}, which is not declared.${hint} Text needs quotes of its own inside the expression.`;
}

function compileText<T>(
  source: string,
  member: Member,
  scope: CelScope,
  resultType: ResultType<T>,
): Compiled<T> | undefined {
  const program: ParseResult = scope.environment.parse(source);
  const { reads, problems } = inspect(program.ast, scope.variables);
  for (const { code, predicate } of problems) member.fail(code, predicate);
  if (problems.length > 0) return undefined;

  const checked = program.check();
  if (!checked.valid) return member.fail('invalid_expression', explainCheck(checked, scope));
  const { type = 'dyn' } = checked;
  if (type !== 'dyn' && !resultType.types.test(type)) {
    return member.fail('wrong_type', `must be ${resultType.description}, but the expression gives ${type}.`);
  }
  return { evaluate: (values) => resultType.convert(program(scope.bind(values))), reads };
}

/** Compiles CEL text, or a YAML literal that stands in for it. Its faults go to `member`. */
export function compile<T>(
  member: Member,
  scope: CelScope,
  resultType: ResultType<T>,
): Compiled<T> | undefined {
  const { value } = member;
  try {
    const compiled =
      typeof value === 'string'
        ? compileText(value, member, scope, resultType)
        : compileLiteral(member, resultType);
    if (compiled?.reads.length !== 0) return compiled;
    // An expression that reads no input is a constant, so its errors can be found now.
    const constant = compiled.evaluate({});
    return { evaluate: () => constant, reads: [] };
  } catch (error) {
    const verdict = error instanceof ParseError ? 'is not valid CEL' : 'cannot be evaluated';
    return member.fail('invalid_expression', `${verdict}: ${sentence(error)}`);
  }
}
