/** Regroups a stream into new buffers of `size` bytes. Only the last can be shorter. */
export async function* recordsOf(chunks: AsyncIterable<Buffer>, size: number): AsyncGenerator<Buffer> {
  let [record, filled] = [Buffer.allocUnsafe(size), 0];
  for await (const chunk of chunks) {
    for (let taken = 0; taken < chunk.length;) {
      const copied = chunk.copy(record, filled, taken);
      taken += copied;
      filled += copied;
      if (filled < size) continue;
      yield record;
      [record, filled] = [Buffer.allocUnsafe(size), 0];
    }
  }
  if (filled > 0) yield record.subarray(0, filled);
}
