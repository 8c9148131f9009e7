// The CEL of tool rules: its variables, and the two functions that it adds.
import { createRequire } from 'node:module';
import { posix, win32 } from 'node:path';
import { type ASTNode, EvaluationError } from '@marcbachmann/cel-js';
import type * as Re2 from 're2js';
import { describeError } from '../../core/errors.js';
import { labelValue } from '../../core/labels.js';
import { type ArgumentType, RuleError } from '../../core/tools/arguments.js';
import type { RuleExpression, RuleInputs } from '../../core/tools/rules.js';
import { Member } from '../section.js';
import { childrenOf, compile } from './compile.js';
import { registerReaders, withReaders } from './nested-values.js';
import type { ResultType } from './results.js';
import { type Bindings, type CelScope, createScope } from './scope.js';

let re2: typeof Re2 | undefined;

/** The library's own `matches` backtracks and cannot be replaced, so calls of it are renamed to this. */
const LINEAR_MATCHES = 'matches_re2';

function isWithin(paths: typeof posix, path: string, folder: string): boolean {
  if (paths.isAbsolute(path) !== paths.isAbsolute(folder) || path.startsWith('~') || path.includes('\0'))
    throw new RuleError(`the path must be ${paths.isAbsolute(folder) ? 'absolute' : 'relative'}, with no ~`);
  const withSeparator = (text: string): string => paths.normalize(`${text || '.'}/`);
  const [inner, outer] = [withSeparator(path), withSeparator(folder)];
  const rest =
    outer === `.${paths.sep}` ? inner : inner.startsWith(outer) ? inner.slice(outer.length) : undefined;
  return rest !== undefined && !rest.startsWith(`..${paths.sep}`);
}

/** Whether a path is a folder or lies in it, once `.` and `..` are resolved. It does not look at any disk. */
export function within(path: string, folder: string): boolean {
  if (/^[a-z]:/i.test(folder)) return isWithin(win32, path.toLowerCase(), folder.toLowerCase());
  const answer = isWithin(posix, path, folder);
  // Only the tool knows whether a backslash separates folders.
  if (answer !== isWithin(posix, path.replaceAll('\\', '/'), folder))
    throw new RuleError('the path must have / between its folders');
  return answer;
}

export interface ToolScope extends CelScope {
  readonly patterns: Map<string, Re2.RE2JS>;
  /** The arguments that are a list or a map, as `args.NAME`. */
  readonly nested: readonly string[];
}

const SCALARS = { tool: 'string', key: 'string', now: 'google.protobuf.Timestamp' };

export function createToolScope(
  args: ReadonlyMap<string, ArgumentType | 'dyn'>,
  labels: readonly string[],
): ToolScope {
  const scope = createScope({ args, labels: new Map(labels.map((name) => [name, 'string'])) });
  const patterns = new Map<string, Re2.RE2JS>();
  for (const [name, type] of Object.entries(SCALARS)) scope.environment.registerVariable(name, type);
  scope.environment
    .registerFunction('string.within(string): bool', within)
    .registerFunction(`string.${LINEAR_MATCHES}(string): bool`, (text: string, pattern: string) =>
      patterns.get(pattern)?.test(text),
    );
  const nested = [...args].flatMap(([name, type]) =>
    type === 'list' || type === 'map' ? `args.${name}` : [],
  );
  if (nested.length > 0) registerReaders(scope.environment);
  const context = scope.bind({});
  return {
    ...scope,
    patterns,
    nested,
    scalars: Object.keys(SCALARS),
    bind(values) {
      scope.bind(values);
      for (const [name, value] of values.scalars ?? []) Reflect.set(context, name, value);
      return context;
    },
  };
}

function parsed(source: string, { environment }: CelScope): ASTNode[] {
  try {
    return [environment.parse(source).ast];
  } catch {
    // `compile` reports it.
    return [];
  }
}

/** Compiles the pattern of each `matches()`, and gives the source with those calls renamed. */
function withLinearMatches(source: string, member: Member, scope: ToolScope): string | undefined {
  const places: number[] = [];
  const pending = source.includes('matches') ? parsed(source, scope) : [];
  for (const node of pending) {
    pending.push(...childrenOf(node));
    if (node.op !== 'rcall' || node.args[0] !== 'matches') continue;
    const [, receiver, [pattern]] = node.args;
    if (pattern?.op !== 'value' || typeof pattern.args !== 'string')
      return member.fail('invalid_expression', 'must give matches() its pattern as text in quotes.');
    re2 ??= createRequire(import.meta.url)('re2js') as typeof Re2;
    try {
      scope.patterns.set(pattern.args, re2.RE2JS.compile(pattern.args));
    } catch (error) {
      const predicate = `has a pattern that is not valid RE2, which has no lookaround or backreference: ${describeError(error)}.`;
      return member.fail('invalid_expression', predicate);
    }
    places.push(source.indexOf('matches', receiver.end));
  }
  return places
    .sort((a, b) => b - a)
    .reduce((text, at) => text.slice(0, at) + LINEAR_MATCHES + text.slice(at + 'matches'.length), source);
}

/** The library's message may quote an argument, so only its code is passed on. */
function asRuleError(error: unknown): RuleError {
  if (error instanceof RuleError) return error;
  const cause = error instanceof EvaluationError ? ` (${error.code.replaceAll('_', ' ')})` : '';
  return new RuleError(`its expression has no value for these arguments${cause}`);
}

export function compileForRule<T>(
  member: Member,
  scope: ToolScope,
  resultType: ResultType<T>,
): RuleExpression<T> | undefined {
  const { value, at, faults } = member;
  const renamed = typeof value === 'string' ? withLinearMatches(value, member, scope) : value;
  // It is checked as it was written, so that a fault's message is about the owner's own text.
  const checked =
    renamed === undefined ? undefined : compile(new Member(renamed, at, faults), scope, resultType);
  if (!checked) return undefined;
  const [root] = typeof renamed === 'string' && scope.nested.length > 0 ? parsed(renamed, scope) : [];
  const typed = checked.reads.filter((path) => !scope.nested.includes(path));
  const compiled = root
    ? compile(new Member(withReaders(String(renamed), root, typed), at, faults), scope, resultType)
    : checked;
  if (!compiled) return undefined;
  const labelNames = compiled.reads.flatMap((path) => /^labels\.(.*)/s.exec(path)?.[1] ?? []);

  function bindingsOf({ args, labels, tool, key, now }: RuleInputs): Bindings {
    return {
      args,
      labels: new Map(labelNames.map((name) => [name, labelValue(labels, name)])),
      scalars: new Map<string, unknown>().set('tool', tool).set('key', key).set('now', new Date(now)),
    };
  }
  try {
    // A misspelled time zone fails at any time, so it can be found now.
    if (compiled.reads.every((name) => name === 'now'))
      compiled.evaluate(bindingsOf({ args: new Map(), labels: {}, tool: '', key: '', now: 0 }));
  } catch (error) {
    return member.fail('invalid_expression', `cannot be evaluated: ${describeError(error)}.`);
  }
  return {
    source: String(value).trim(),
    evaluate(inputs) {
      try {
        return compiled.evaluate(bindingsOf(inputs));
      } catch (error) {
        throw asRuleError(error);
      }
    },
  };
}
