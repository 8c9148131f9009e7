/**
 * `{ ...base, ...changes }`, but faster. On Node 20 a spread that then gains a key makes a new hidden class each
 * time, which took a tenth of a gateway call. Use this only where a profile shows that, and never where users
 * choose the keys, since `Object.assign` takes `__proto__` for the prototype.
 */
export function amend<T extends object>(base: T, ...changes: NoInfer<Partial<T>>[]): T {
  return Object.assign({}, base, ...changes) as T;
}
