import * as z from 'zod';
import type { Path } from '../core/faults.js';
import { FACTS, type KeyFacts } from '../policy/key-facts.js';
import { policySchema } from '../policy/schema.js';

type Schema = z.core.$ZodType;

/** A schema, and those that it wraps or chooses between. */
function layersOf(schema: Schema): Schema[] {
  const wraps =
    schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault;
  const inner = wraps
    ? [schema.unwrap()]
    : schema instanceof z.ZodPipe
      ? [schema.in]
      : schema instanceof z.ZodUnion
        ? schema.options
        : [];
  return [schema, ...inner.flatMap(layersOf)];
}

function below(schema: Schema, step: string | number): { name: string; schema: Schema }[] {
  if (schema instanceof z.ZodRecord) return [{ name: '*', schema: schema.valueType }];
  if (schema instanceof z.ZodArray) return [{ name: '*', schema: schema.element }];
  const shape: z.ZodRawShape = schema instanceof z.ZodObject ? schema.shape : {};
  const inner = Object.hasOwn(shape, step) ? shape[step] : undefined;
  return inner ? [{ name: String(step), schema: inner }] : [];
}

export interface SchemaKey extends KeyFacts {
  /** The key with `*` for each name and index: `models.*.provider`. */
  readonly pattern: string;
}

/** What the policy's schema says of the key at a place. */
export function keyAt(at: Path): SchemaKey {
  const names: string[] = [];
  let layers: Schema[] = [policySchema];
  let facts: KeyFacts = {};
  for (const step of at) {
    const found = layers.flatMap((layer) => below(layer, step));
    names.push(found[0]?.name ?? String(step));
    layers = found.flatMap(({ schema }) => layersOf(schema));
    facts = { untried: facts.untried, ...layers.map((layer) => FACTS.get(layer)).find(Boolean) };
  }
  return { ...facts, pattern: names.join('.') };
}
