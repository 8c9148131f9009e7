import type { Outcome } from '../../core/refusal.js';
import type { Paging } from '../../engine/console/reads.js';
import type { Context } from '../../engine/context.js';
import type { Html } from '../../text/html.js';

/** One request of a signed-in operator. */
export interface Visit {
  readonly context: Context;
  /** The query of a GET, or the form of a POST. */
  readonly fields: URLSearchParams;
  /** Goes into every form, to show that it is the console's own. */
  readonly token: string;
}

export interface ConsolePage {
  readonly title: string;
  readonly body: Html;
}

export type Show = (visit: Visit) => Promise<Outcome<ConsolePage>>;

export const PATHS = {
  home: '/',
  approval: '/console/approval',
  grant: '/console/grant',
  deny: '/console/deny',
  plans: '/console/plans',
  plan: '/console/plan',
  stop: '/console/stop',
  budgets: '/console/budgets',
  spend: '/console/spend',
  tasks: '/console/tasks',
  signIn: '/console/sign-in',
  signOut: '/console/sign-out',
} as const;

export type PathName = keyof typeof PATHS;

/** Ids go in the query, since one such as ".." would not survive in a path. */
export function urlOf(place: PathName, query: Readonly<Record<string, string>> = {}): string {
  const search = new URLSearchParams(query).toString();
  return search ? `${PATHS[place]}?${search}` : PATHS[place];
}

export const idIn = ({ fields }: Visit): string => fields.get('id') ?? '';

export function pagingOf({ fields }: Visit, limit = 20): Paging {
  // PostgreSQL refuses a NUL, which no cursor of ours has.
  return { after: fields.get('after')?.replaceAll('\0', ''), limit };
}
