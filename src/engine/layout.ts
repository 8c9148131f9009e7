// A call leaves two audit entries and may leave a plan, and their field names would take more room than their values.
// So these are stored as lists. A layout is part of the store's format: once released, it never changes.

/** How one value is stored as JSON, and read back. */
export interface Layout {
  store(value: unknown): unknown;
  restore(stored: unknown): unknown;
}

type Fields = Record<string, unknown>;

const AS_IT_IS: Layout = { store: (value) => value, restore: (stored) => stored };

/** A SHA-256, in base64 in place of hexadecimal. */
export const HASH: Layout = {
  store: (hash) => Buffer.from(hash as string, 'hex').toString('base64url'),
  restore: (stored) => Buffer.from(stored as string, 'base64url').toString('hex'),
};

/** A list whose items all have one layout. */
export const eachOf = (layout: Layout): Layout => ({
  store: (items) => (items as unknown[]).map((item) => layout.store(item)),
  restore: (items) => (items as unknown[]).map((item) => layout.restore(item)),
});

/**
 * Stores an object as a list. Each of the `usual` fields has its place there, and null stands for one that is
 * absent. Any other fields follow in one object, so a field that is added later needs no new layout. A field
 * that is at its default is not stored.
 */
export function listOf(
  usual: readonly (string | readonly [string, Layout])[],
  defaults: Readonly<Record<string, string | number | boolean | null>> = {},
): Layout {
  const places = usual.map((each) => (typeof each === 'string' ? ([each, AS_IT_IS] as const) : each));
  const placed = new Set(places.map(([name]) => name));
  const defaultOf = new Map(Object.entries(defaults));
  const isStored = (name: string, value: unknown): boolean =>
    value !== undefined && value !== defaultOf.get(name);
  return {
    store(fields: Fields) {
      const list = places.map(([name, layout]) => {
        const value = fields[name];
        return value !== null && isStored(name, value) ? layout.store(value) : null;
      });
      let others: Fields | undefined;
      for (const name in fields)
        if (!placed.has(name) && isStored(name, fields[name])) (others ??= {})[name] = fields[name];
      if (others) return [...list, others];
      while (list.at(-1) === null) list.pop();
      return list;
    },
    restore(list: readonly unknown[]) {
      const fields: Fields = {};
      places.forEach(([name, layout], index) => {
        const stored = list[index] ?? null;
        const value = stored === null ? defaultOf.get(name) : layout.restore(stored);
        if (value !== undefined) fields[name] = value;
      });
      Object.assign(fields, list[places.length]);
      for (const [name, value] of defaultOf) if (fields[name] === undefined) fields[name] = value;
      return fields;
    },
  };
}
