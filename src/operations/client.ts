// Makes the library's methods from the rows of the table.
import * as z from 'zod';
import { isMapping } from '../core/json.js';
import type { Outcome } from '../core/refusal.js';
import type { Operation } from './operation.js';
import {
  type ActionName,
  type ListingName,
  OPERATIONS,
  type ParamsOf,
  type PositionalOf,
  type ResultOf,
} from './table.js';

export interface AskOptions {
  /** Ends a wait, or long work. */
  readonly signal?: AbortSignal;
  /** Whose name the audit trail records, in place of the caller's. */
  readonly operator?: string;
}

/** A way to reach the table, in this process or over RPC. */
export interface Client {
  readonly ask: <Name extends ActionName>(
    name: Name,
    params: ParamsOf<Name>,
    options?: AskOptions,
  ) => Promise<Outcome<ResultOf<Name>>>;
  /** It throws if the list is refused. */
  readonly list: <Name extends ListingName>(
    name: Name,
    params: ParamsOf<Name>,
  ) => AsyncIterable<ResultOf<Name>>;
}

type Name = ActionName | ListingName;

type Spread<Params, Keys> = Keys extends readonly [infer Key extends keyof Params, ...infer Others]
  ? [Params[Key], ...Spread<Omit<Params, Key>, Others>]
  : [others: Params];

type Method<N extends Name> = (
  ...given: Partial<Spread<ParamsOf<N>, PositionalOf<N>>>
) => N extends ListingName ? AsyncIterable<ResultOf<N>> : Promise<Outcome<ResultOf<N>>>;

type Methods<Noun extends string> = {
  [N in Name as N extends `${Noun}.${infer Verb}` ? Verb : never]: Method<N>;
};

/** A caller's options with our own params. Options that are not a mapping stay as they are, to be refused. */
export function withParams<Options, Params extends object>(
  options: Options,
  params: Params,
): Options & Params {
  return (options === undefined || isMapping(options) ? { ...options, ...params } : options) as Options &
    Params;
}

function paramsFrom({ positional = [], input }: Operation, given: readonly unknown[]): unknown {
  const named = Object.fromEntries(positional.map((key, at) => [key, given[at]]));
  const takesMore =
    positional.length === 0 ||
    !(input instanceof z.ZodObject) ||
    Object.keys(input.shape).length > positional.length;
  return takesMore ? withParams(given[positional.length], named) : named;
}

/** A method for each operation on a noun: of `plan`, they are `load`, `show` and so on. */
export function methodsOf<Noun extends string>(client: Client, noun: Noun): Methods<Noun> {
  const methods: Record<string, unknown> = {};
  for (const [name, row] of OPERATIONS) {
    if (!name.startsWith(`${noun}.`)) continue;
    methods[name.slice(noun.length + 1)] = (...given: unknown[]) => {
      const params = paramsFrom(row, given) as never;
      return 'list' in row
        ? client.list(name as ListingName, params)
        : client.ask(name as ActionName, params);
    };
  }
  return methods as Methods<Noun>;
}
