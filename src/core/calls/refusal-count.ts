/** How often one key's model calls were refused with one code. It stands in for the entries that the trail leaves out. */
export interface RefusalCount {
  readonly id: string;
  readonly key: string;
  readonly code: string;
  /** When the hour began in which `recorded` is counted, in milliseconds since 1970. */
  readonly hour_from: number;
  readonly recorded: number;
  /** How many were left out of the trail in all. */
  readonly unrecorded: number;
  /** The part of those that no later entry has told of yet. */
  readonly untold: number;
  /** The latest that was left out. */
  readonly last?: {
    readonly at: number;
    readonly plan: string;
    readonly rule?: string;
    readonly reason: string;
  };
}
