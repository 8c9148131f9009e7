import { Environment } from '@marcbachmann/cel-js';
import type { InputType } from '../../core/gates/gate.js';
import { memo } from '../memo.js';

/** Each variable that expressions may name, with the types of its fields. `dyn` is checked at run time. */
export type Variables = Readonly<Record<string, ReadonlyMap<string, InputType | 'dyn'>>>;

type Values = ReadonlyMap<string, unknown>;

export type Bindings = Readonly<Record<string, Values>>;

export interface Scope {
  readonly variables: Variables;
  readonly environment: Environment;
  /** The context for one evaluation. It is reused, which is safe as evaluation is synchronous. */
  bind(values: Bindings): object;
}

function createScope(variables: Variables): Scope {
  const environment = new Environment();
  const views = Object.entries(variables).map(([name, fields]) => {
    // CEL knows a typed value by its class. This one passes a plain map off as one, with no copying.
    class View extends Map<string, unknown> {
      source: Values | undefined;
      override get(field: string): unknown {
        return this.source?.get(field);
      }
    }
    const type = `${name}_fields`;
    environment
      .registerType(type, { ctor: View, fields: Object.fromEntries(fields) })
      .registerVariable(name, type);
    return { name, view: new View() };
  });
  const context = Object.fromEntries(views.map(({ name, view }) => [name, view]));
  return {
    variables,
    environment,
    bind(values) {
      for (const { name, view } of views) view.source = values[name];
      return context;
    },
  };
}

// An environment is slow to build, and the test runner checks near copies of one policy thousands of times.
const remembered = memo<Scope>(64);

export function scopeOf(variables: Variables): Scope {
  const signature = JSON.stringify(Object.entries(variables).map(([name, fields]) => [name, [...fields]]));
  return remembered(signature, () => createScope(variables));
}
