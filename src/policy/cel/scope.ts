import { Environment } from '@marcbachmann/cel-js';
import type { ArgumentType } from '../../core/tools/arguments.js';

/** Each variable that expressions may name, with the types of its fields. `dyn` is checked at run time. */
export type Variables = Readonly<Record<string, ReadonlyMap<string, ArgumentType | 'list<string>' | 'dyn'>>>;

export type Bindings = Readonly<Record<string, ReadonlyMap<string, unknown>>>;

export interface CelScope {
  readonly variables: Variables;
  /** The variables that are one value, and have no fields. */
  readonly scalars?: readonly string[];
  readonly environment: Environment;
  /** The context for one evaluation. It is reused, which is safe as evaluation is synchronous. */
  bind(values: Bindings): object;
}

export function createScope(variables: Variables): CelScope {
  const environment = new Environment();
  const context: Record<string, object> = {};
  let current: Bindings = {};
  for (const [name, fields] of Object.entries(variables)) {
    // The library knows a typed value by its class. Given a plain map, it would make an instance at each
    // evaluation, which slows a preflight by a third. This one instance reads the current values instead.
    class View extends Map<string, unknown> {
      override get(field: string): unknown {
        return current[name]?.get(field);
      }
    }
    const type = `${name}_fields`;
    environment
      .registerType(type, { ctor: View, fields: Object.fromEntries(fields) })
      .registerVariable(name, type);
    context[name] = new View();
  }
  return {
    variables,
    environment,
    bind(values) {
      current = values;
      return context;
    },
  };
}
