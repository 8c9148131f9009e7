/** Work that has started and not ended, which closing must wait for. */
export class InFlight {
  readonly #running = new Set<Promise<unknown>>();

  track<T>(work: Promise<T>): Promise<T> {
    const ended = (): boolean => this.#running.delete(work);
    this.#running.add(work);
    work.then(ended, ended);
    return work;
  }

  /** For work that is not one promise. Call the result when it has ended. */
  begin(): () => void {
    let end = (): void => undefined;
    void this.track(new Promise<void>((resolve) => (end = resolve)));
    return end;
  }

  async drained(): Promise<void> {
    while (this.#running.size > 0) await Promise.allSettled(this.#running);
  }
}
