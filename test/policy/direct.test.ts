import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { compileDirect } from '../../src/policy/cel/direct.js';
import { scopeOf } from '../../src/policy/cel/scope.js';

const scope = scopeOf({
  request: new Map([
    ['flag', 'bool'],
    ['count', 'int'],
    ['ratio', 'double'],
    ['word', 'string'],
  ]),
});

const OPERANDS = [
  ['request.flag', 'true', 'false'],
  ['request.count', '0', '1'],
  ['request.ratio', '0.0', '0.5'],
  ['request.word', '""', '"a"', '"é"'],
];

const { condition } = fc.letrec<{ condition: string }>((tie) => {
  const inner = tie('condition');
  const comparison = fc.constantFrom(...OPERANDS).chain((operands) => {
    const operand = fc.constantFrom(...operands);
    const operator = fc.constantFrom('==', '!=', '<', '<=', '>', '>=');
    const list = fc.subarray(operands.slice(1)).map((items) => `in [${items.join()}]`);
    return fc
      .oneof(fc.tuple(operand, operator, operand), fc.tuple(operand, list))
      .map((parts) => parts.join(' '));
  });
  return {
    condition: fc.oneof(
      { maxDepth: 3 },
      comparison,
      inner.map((operand) => `!(${operand})`),
      fc
        .tuple(inner, fc.constantFrom('&&', '||', '=='), inner)
        .map(([a, operator, b]) => `(${a}) ${operator} (${b})`),
      fc.tuple(inner, inner, inner).map(([a, b, c]) => `(${a}) ? (${b}) : (${c})`),
    ),
  };
});

const request = fc.record({
  flag: fc.boolean(),
  count: fc.bigInt(-1n, 2n),
  ratio: fc.constantFrom(-0, 0, 0.5, 1),
  word: fc.constantFrom('', 'a', 'b', 'é', '😀'),
});

test('directly compiled rules agree with the interpreter', () => {
  fc.assert(
    fc.property(condition, request, (source, values) => {
      const program = scope.environment.parse(source);
      const bindings = { request: new Map(Object.entries(values)) };
      assert.equal(program.check().type, 'bool');
      assert.equal(compileDirect(program.ast, scope.variables)?.run(bindings), program(scope.bind(bindings)));
    }),
    { seed: 20260301, numRuns: 2000 },
  );
});

test('what can fail, or mixes types, is left to the interpreter', () => {
  for (const source of ['1 / request.count > 0 || true', 'request.count < 0.5', 'request.word.size() > 0']) {
    assert.equal(compileDirect(scope.environment.parse(source).ast, scope.variables), undefined, source);
  }
});
