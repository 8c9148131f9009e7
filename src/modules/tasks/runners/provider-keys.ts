import { isMapping } from '../../../core/json.js';
import type { Policy } from '../../../core/policy.js';
import type { Environment } from '../../../policy/configuration.js';
import { isSecret, redact } from '../../../text/redact.js';

/** The providers' keys that a worker's runners can reach. The addresses and secrets under `notify` count as keys. */
export class ProviderKeys {
  readonly #policy: () => Policy;
  readonly #environments: readonly Environment[];
  /** A key stays in the environment after its provider has left the policy. */
  readonly #variables = new Set<string>();

  constructor(policy: () => Policy, environments: readonly Environment[]) {
    this.#policy = policy;
    this.#environments = environments;
    this.#keys();
  }

  /** The longest comes first, since one key may begin with another. */
  #keys(): string[] {
    for (const { api_key_env } of this.#policy().providers.values())
      if (api_key_env) this.#variables.add(api_key_env);
    for (const { url_env, secret_env = url_env } of this.#policy().notify)
      this.#variables.add(url_env).add(secret_env);
    return [...this.#variables]
      .flatMap((name) => this.#environments.map((env) => env[name]?.trim()))
      .filter(isSecret)
      .sort((a, b) => b.length - a.length);
  }

  /** JSON data with the keys taken out of all its text, field names included. */
  redacted<T>(data: T): T {
    const keys = this.#keys();
    const clean = (text: string): string => keys.reduce(redact, text);
    function walk(value: unknown): unknown {
      if (typeof value === 'string') return clean(value);
      if (Array.isArray(value)) return value.map(walk);
      if (!isMapping(value)) return value;
      return Object.fromEntries(Object.entries(value).map(([name, each]) => [clean(name), walk(each)]));
    }
    return keys.length === 0 ? data : (walk(data) as T);
  }

  /** An environment without the keys' variables, or any other that holds a key. */
  removedFrom(env: Environment): Environment {
    const keys = this.#keys();
    return Object.fromEntries(
      Object.entries(env).filter(
        ([name, value]) => !this.#variables.has(name) && !keys.some((key) => value?.includes(key)),
      ),
    );
  }
}
