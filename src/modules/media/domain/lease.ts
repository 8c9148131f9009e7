/** One process's exclusive claim on a recording or a segment. It lapses unless it is renewed. */
export interface MediaLease {
  readonly id: string;
  readonly holder: string;
  readonly expires_at: number;
}
