/** Work that has started and not ended, which closing must wait for. */
export class InFlight {
  #running = 0;
  #isClosing = false;
  readonly #waiting: (() => void)[] = [];

  readonly #end = (): void => {
    if (--this.#running === 0) for (const wake of this.#waiting.splice(0)) wake();
  };

  readonly mayWait = (): boolean => !this.#isClosing;

  /** Ends the waits for money and for approvals, which could otherwise hold up closing for minutes. */
  endWaits(): void {
    this.#isClosing = true;
  }

  track<T>(work: Promise<T>): Promise<T> {
    const end = this.begin();
    work.then(end, end);
    return work;
  }

  /** For work that is not one promise. Call the result once, when it has ended. */
  begin(): () => void {
    this.#running++;
    return this.#end;
  }

  async drained(): Promise<void> {
    while (this.#running > 0) await new Promise<void>((wake) => this.#waiting.push(wake));
  }
}
