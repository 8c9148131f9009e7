/**
 * A copy of one of our own records, with changes. It is for paths that every call takes: on Node 20,
 * `{ ...record, newKey }` is many times slower, and gives each copy a shape of its own that slows its readers.
 */
export function amend<T extends object>(record: T, changes: NoInfer<Partial<T>>): T {
  return Object.assign({}, record, changes);
}
