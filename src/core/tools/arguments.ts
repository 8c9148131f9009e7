import { hasRoundedNumber, isMapping, type Json, type JsonObject } from '../json.js';

const keysByLowerCase = new WeakMap<object, Map<string, string[]>>();

/** The keys of a call's arguments that are this name in some letter case. Many rules may ask about one call. */
export function keysLike(given: object, name: string): readonly string[] {
  let keys = keysByLowerCase.get(given);
  if (!keys) {
    keysByLowerCase.set(given, (keys = new Map<string, string[]>()));
    for (const key of Object.keys(given)) {
      const alike = keys.get(key.toLowerCase()) ?? [];
      alike.push(key);
      keys.set(key.toLowerCase(), alike);
    }
  }
  return keys.get(name.toLowerCase()) ?? [];
}

const LONGEST_AUDITED = 4096;

/** The named arguments, for the audit trail. Null says that one was not sent; one that is not kept has no key. */
export function auditedArguments(names: readonly string[], given: Json): JsonObject | undefined {
  if (names.length === 0 || !isMapping(given)) return undefined;
  const kept = names.flatMap((name): [string, Json][] => {
    const sent = keysLike(given, name).map((key): [string, Json] => [key, given[key] ?? null]);
    const fits = JSON.stringify(sent).length <= LONGEST_AUDITED && !hasRoundedNumber(sent);
    return fits ? [[name, null], ...sent] : [];
  });
  return Object.fromEntries(kept);
}
