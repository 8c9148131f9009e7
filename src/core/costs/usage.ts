/** What a call used. No token is in two of these counts. */
export interface Usage {
  readonly input_tokens?: number;
  readonly cache_read_tokens?: number;
  readonly cache_write_tokens?: number;
  readonly cache_write_1h_tokens?: number;
  readonly output_tokens?: number;
  readonly images?: number;
  readonly audio_seconds?: number;
}

export function wholeInput(usage: Usage): number {
  const {
    input_tokens = 0,
    cache_read_tokens = 0,
    cache_write_tokens = 0,
    cache_write_1h_tokens = 0,
  } = usage;
  return input_tokens + cache_read_tokens + cache_write_tokens + cache_write_1h_tokens;
}
