/** Takes something to undo later. The last one given is undone first. */
export type AtEnd = (cleanUp: () => unknown) => void;

/** Runs `work`, and then all of its clean-ups, even if it or one of them fails. */
export async function withCleanUps<T>(work: (atEnd: AtEnd) => Promise<T>): Promise<T> {
  const cleanUps: (() => unknown)[] = [];
  async function cleanUp(): Promise<void> {
    try {
      await cleanUps.pop()?.();
    } finally {
      if (cleanUps.length > 0) await cleanUp();
    }
  }
  return work((next) => void cleanUps.push(next)).finally(cleanUp);
}
