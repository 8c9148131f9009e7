const MIB = 1024 * 1024;

/** Every size limit on input. `HOLDPOINT_LIMITS`, or the library's `limits` option, changes them. */
export const DEFAULT_LIMITS = {
  /** A policy, settings or request file. */
  file_bytes: 4 * MIB,
  nesting_depth: 64,
  yaml_aliases: 100,
  catalog_bytes: 64 * MIB,
  metadata_bytes: 64 * MIB,
  required_confirmations: 1_000,
  /** In one load of plan metadata. */
  audit_entries: 100_000,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;

/** The sentence that ends every refusal over a limit. */
export function howToRaise(limit: keyof Limits): string {
  return `To allow more, raise ${limit} in HOLDPOINT_LIMITS.`;
}
