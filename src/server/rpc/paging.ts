import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { accept, type Outcome, refuse } from '../../core/refusal.js';

const LARGEST_PAGE = 1000;
const SKIPS_AT_ONCE = 500;

export const paged = z.strictObject({
  offset: z.int().min(0).optional(),
  cursor: z.string().nullable().optional(),
  limit: z.int().min(1).max(LARGEST_PAGE).default(LARGEST_PAGE),
});

/** A list that can be read from any place in it. */
export interface PagedList<Item, Place> {
  /** The list's name, and those filters that change what a place means. A cursor is bound to them. */
  readonly name: readonly (string | undefined)[];
  readonly place: z.ZodType<Place>;
  readonly placeOf: (item: Item) => Place;
  readonly read: (after?: Place) => Outcome<AsyncIterable<Item>>;
  /** What the caller gets for an item. It does not run for those that an offset skips. */
  readonly view?: (item: Item) => unknown;
}

// A cursor needs no signature: it only says where to start, and the list still checks what the caller may see.
const cursorAt = <Item, Place>({ name }: PagedList<Item, Place>, place: Place): string =>
  Buffer.from(JSON.stringify([place, name])).toString('base64url');

function placeIn<Item, Place>(list: PagedList<Item, Place>, cursor: string): Outcome<Place> {
  try {
    const [given] = JSON.parse(Buffer.from(cursor, 'base64url').toString()) as unknown[];
    const place = list.place.parse(given);
    if (cursorAt(list, place) === cursor) return accept(place);
  } catch {
    // Refused below, like the cursor of another list.
  }
  return refuse(
    'invalid_request',
    'The cursor is not from this list. Give the last page\'s "next_cursor" with the same filters, or null for the first page.',
  );
}

/** With a `cursor`, which is null at first, gives `{items, next_cursor}`. Without one, gives the items alone. */
export async function pageOf<Item, Place>(
  { offset = 0, cursor, limit }: z.output<typeof paged>,
  list: PagedList<Item, Place>,
): Promise<Outcome<unknown>> {
  const byCursor = cursor !== undefined;
  if (byCursor && offset > 0)
    return refuse('invalid_request', 'A page starts at a cursor or at an offset. Keep one.');
  const after = typeof cursor === 'string' ? placeIn(list, cursor) : accept(undefined);
  const all = after.ok ? list.read(after.value) : after;
  if (!all.ok) return all;

  // One more item than fits shows whether there is a next page.
  const wanted = byCursor ? limit + 1 : limit;
  const found: Item[] = [];
  let skipped = 0;
  for await (const item of all.value) {
    if (skipped === offset) {
      if (found.push(item) === wanted) break;
    } else if (++skipped % SKIPS_AT_ONCE === 0) {
      // A store in memory never waits, so other requests would get no turn.
      await setImmediate();
    }
  }
  const page = found.slice(0, limit);
  const items = list.view ? await Promise.all(page.map(list.view)) : page;
  if (!byCursor) return accept(items);
  const last = found.length > limit ? page.at(-1) : undefined;
  return accept({ items, next_cursor: last === undefined ? null : cursorAt(list, list.placeOf(last)) });
}
