import * as z from 'zod';
import type { Expression } from '../../core/gates/gate.js';
import type { Json } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { CALL_KINDS, checkGuardrails, type Guardrails } from '../../core/plans/guardrails.js';
import { compile } from '../cel/compile.js';
import { COUNT, DOLLARS, NAMES, NUMBER, type ResultType } from '../cel/results.js';
import type { CelScope } from '../cel/scope.js';
import type { Member } from '../section.js';

const GRANT_TYPES = {
  max_steps: COUNT,
  max_tool_calls: COUNT,
  max_cost: DOLLARS,
  max_seconds: NUMBER,
  max_repeats: COUNT,
  required_confirmations: NAMES,
} satisfies Record<Exclude<keyof Guardrails, 'call_caps'>, ResultType<Json>>;

function grantSchema(resultType: ResultType<Json>): z.ZodType {
  const literal = resultType === NAMES ? z.array(z.string()) : z.number();
  return z
    .union([z.string(), literal])
    .optional()
    .describe(`CEL, or a literal, for ${resultType.description}.`);
}

const capsSchema = z.strictObject(Object.fromEntries(CALL_KINDS.map((kind) => [kind, grantSchema(COUNT)])));

export const grantsSchema = z.strictObject({
  ...Object.fromEntries(
    Object.entries(GRANT_TYPES).map(([key, resultType]) => [key, grantSchema(resultType)]),
  ),
  call_caps: capsSchema.nullish().describe('Calls that the plan may make, by kind.'),
});

export function readGrants(member: Member, scope: CelScope, limits: Limits): Map<string, Expression<Json>> {
  const caps = member.section(grantsSchema).member('call_caps');
  caps.section(capsSchema);
  const grants = new Map<string, Expression<Json>>();

  /** Returns the value of a grant that reads no input, which can be checked now. */
  const add = (path: string, grant: Member, resultType: ResultType<Json>): Json | undefined => {
    const expression = grant.value === undefined ? undefined : compile(grant, scope, resultType);
    if (expression) grants.set(path, expression);
    return expression?.reads.length === 0 ? expression.evaluate({}) : undefined;
  };
  const constants = {
    ...Object.fromEntries(
      Object.entries(GRANT_TYPES).map(([key, resultType]) => [key, add(key, member.child(key), resultType)]),
    ),
    call_caps: Object.fromEntries(
      CALL_KINDS.map((kind) => [kind, add(`call_caps.${kind}`, caps.child(kind), COUNT)]),
    ),
  };
  member.take(checkGuardrails(constants, member.at, limits));
  return grants;
}
