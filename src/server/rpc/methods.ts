// The table of operations as JSON-RPC has it: a list comes a page at a time.
import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { accept, type Outcome, refuse } from '../../core/refusal.js';
import type { Context } from '../../engine/context.js';
import type { Action, Listing, Pages } from '../../operations/operation.js';
import { OPERATIONS } from '../../operations/table.js';

const LARGEST_PAGE = 1000;
const SKIPS_AT_ONCE = 500;

const pageSchema = z.object({
  offset: z.int().min(0).optional(),
  cursor: z.string().nullable().optional(),
  limit: z.int().min(1).max(LARGEST_PAGE).default(LARGEST_PAGE),
});

type PageRequest = z.output<typeof pageSchema> & Record<string, unknown>;

// A cursor needs no signature: it only says where to start, and the list still checks what the caller may see.
const cursorAt = (place: unknown, list: unknown): string =>
  Buffer.from(JSON.stringify([place, list])).toString('base64url');

function placeIn(cursor: string, list: unknown, schema: z.ZodType): Outcome<unknown> {
  try {
    const [given] = JSON.parse(Buffer.from(cursor, 'base64url').toString()) as unknown[];
    const place = schema.parse(given);
    if (cursorAt(place, list) === cursor) return accept(place);
  } catch {
    // Refused below, like the cursor of another list.
  }
  return refuse(
    'invalid_request',
    'The cursor is not from this list. Give the last page\'s "next_cursor" with the same filters, or null for the first page.',
  );
}

async function take<T>(items: AsyncIterable<T>, offset: number, count: number): Promise<T[]> {
  const found: T[] = [];
  let skipped = 0;
  for await (const item of items) {
    if (skipped === offset) {
      if (found.push(item) === count) break;
    } else if (++skipped % SKIPS_AT_ONCE === 0) {
      // A store in memory never waits, so other requests would get no turn.
      await setImmediate();
    }
  }
  return found;
}

/** With a `cursor`, which is null at first, gives `{items, next_cursor}`. Without one, gives the items alone. */
async function pageOf(
  context: Context,
  row: Listing,
  pages: Pages,
  { offset = 0, cursor, limit, ...filter }: PageRequest,
): Promise<Outcome<unknown>> {
  const byCursor = cursor !== undefined;
  if (byCursor && offset > 0)
    return refuse('invalid_request', 'A page starts at a cursor or at an offset. Keep one.');
  const list = [row.name, pages.placedBy && filter[pages.placedBy]];
  const after = typeof cursor === 'string' ? placeIn(cursor, list, pages.place) : accept(undefined);
  const all = after.ok ? row.list(context, filter, after.value) : after;
  if (!all.ok) return all;

  // One more item than fits shows whether there is a next page.
  const found = await take(all.value, offset, byCursor ? limit + 1 : limit);
  const page = found.slice(0, limit);
  const items = await Promise.all(page.map((item) => row.view?.(context, item) ?? item));
  if (!byCursor) return accept(items);
  const next_cursor = found.length > limit ? cursorAt(pages.placeOf(page.at(-1), filter), list) : null;
  return accept({ items, next_cursor });
}

function paged(row: Listing): Action {
  const { pages } = row;
  if (!pages) throw new Error(`The list ${row.name} needs "pages", or must be "local".`);
  return {
    ...row,
    input: row.input.extend(pageSchema.shape),
    run: (context, request: PageRequest) => pageOf(context, row, pages, request),
  };
}

export const METHODS: ReadonlyMap<string, Action> = new Map(
  [...OPERATIONS.values()]
    .filter(({ local }) => !local)
    .map((row) => [row.name, 'list' in row ? paged(row) : row]),
);
