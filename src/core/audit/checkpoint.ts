/** The last entry that was removed from a plan's audit chain. The entries that remain are verified from here. */
export interface AuditCheckpoint {
  /** The plan's id. */
  readonly id: string;
  readonly seq: number;
  readonly hash: string;
}
