/** A least-recently-used cache. A value that is not `worthKeeping` is returned but not stored. */
export function memo<T>(
  capacity: number,
  worthKeeping: (value: T) => boolean = () => true,
): (key: string, make: () => T) => T {
  const made = new Map<string, { value: T }>();
  return (key, make) => {
    const entry = made.get(key) ?? { value: make() };
    if (!worthKeeping(entry.value)) return entry.value;
    // A map keeps its order of insertion, so its first key is the least recently used.
    made.delete(key);
    made.set(key, entry);
    if (made.size > capacity) made.delete(made.keys().next().value ?? key);
    return entry.value;
  };
}
