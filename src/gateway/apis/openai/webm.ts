// A browser records WebM as it goes, and never returns to write the length into the header.

const EBML = 0x1a45dfa3;
const TIMESTAMP_SCALE = 0x2ad7b1;
const CLUSTER_TIMESTAMP = 0xe7;
const BLOCKS = new Set([0xa3, 0xa1]);
// Segment, Info, Cluster and BlockGroup. They are entered, since a live recording does not state their size.
const CONTAINERS = new Set([0x18538067, 0x1549a966, 0x1f43b675, 0xa0]);
// The last block's own length is not stated. This is the longest packet of Opus.
const LAST_BLOCK_SECONDS = 0.12;

const numberIn = (bytes: Uint8Array): number => bytes.reduce((value, byte) => value * 256 + byte, 0);

/** The first set bit of a variable-length number gives its width in bytes. */
const widthAt = (bytes: Uint8Array, at: number): number => Math.clz32(bytes[at] ?? 0) - 23;

/** The time of a WebM's last block, and how many bytes at its end could not be read. Nothing for any other file. */
export function webmLength(bytes: Uint8Array): { seconds: number; unreadBytes: number } | undefined {
  if (numberIn(bytes.subarray(0, 4)) !== EBML) return undefined;
  let [at, nanoseconds, cluster] = [0, 1e6, 0];
  let [first, last] = [Infinity, -Infinity];
  while (at < bytes.length) {
    const sizeAt = at + widthAt(bytes, at);
    const start = sizeAt + widthAt(bytes, sizeAt);
    if (sizeAt - at > 4 || start - sizeAt > 8) break;
    const id = numberIn(bytes.subarray(at, sizeAt));
    if (CONTAINERS.has(id)) {
      at = start;
      continue;
    }
    const sizeBytes = Uint8Array.from(bytes.subarray(sizeAt, start));
    sizeBytes[0] = (sizeBytes[0] ?? 0) & (0xff >> sizeBytes.length);
    const end = start + numberIn(sizeBytes);
    // A second recording that was appended starts its clock again.
    if (end > bytes.length || (id === EBML && at > 0)) break;
    const data = bytes.subarray(start, end);
    if (id === TIMESTAMP_SCALE) nanoseconds = numberIn(data);
    else if (id === CLUSTER_TIMESTAMP) cluster = numberIn(data);
    else if (BLOCKS.has(id)) {
      const afterTrack = widthAt(data, 0);
      const time = cluster + ((numberIn(data.subarray(afterTrack, afterTrack + 2)) << 16) >> 16);
      [first, last] = [Math.min(first, time), Math.max(last, time)];
    }
    at = end;
  }
  const seconds = ((last - first) * nanoseconds) / 1e9 + LAST_BLOCK_SECONDS;
  return seconds > 0 && seconds < 1e9 ? { seconds, unreadBytes: Math.max(0, bytes.length - at) } : undefined;
}
