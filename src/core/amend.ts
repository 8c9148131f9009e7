/**
 * The same as `{ ...base, ...changes }`, for objects with fixed keys. On Node 20 a spread that then gains a key makes
 * a new hidden class each time, which took a tenth of a gateway call. Use it only where a profile shows that.
 */
export function amend<T extends object>(base: T, changes: NoInfer<Partial<T>>): T {
  return Object.assign({}, base, changes);
}
