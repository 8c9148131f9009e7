// Keeps the request bodies that this process holds at once within `inflight_bytes`.
import { getHeapStatistics } from 'node:v8';
import { howToRaise, type Limits } from '../core/limits.js';
import { refuse, type Refused } from '../core/refusal.js';

// Once it is parsed, a body takes up to eight times its share on the heap.
const DEFAULT_BYTES = Math.floor(getHeapStatistics().heap_size_limit / 12);
const WAIT_MILLISECONDS = 1000;

/** A value such as `{}` is far larger parsed than written, so a body's share is at least this for each. */
export const BYTES_PER_VALUE = 32;

// These are the process's and not one server's, as the heap is.
let used = 0;
/** In order of arrival, each with what it does when room is freed. */
const waiting = new Map<BodyShare, () => void>();

/** One body's part of the limit. It is empty to begin with. */
export class BodyShare {
  readonly #limit: number;
  #bytes = 0;

  constructor({ inflight_bytes }: Limits) {
    this.#limit = inflight_bytes || DEFAULT_BYTES;
  }

  /** Makes the share at least `bytes`. It waits briefly for room, and then refuses. */
  async growTo(bytes: number): Promise<Refused | undefined> {
    if (bytes <= this.#bytes || this.#take(bytes) || (await this.#waitFor(bytes))) return undefined;
    return refuse(
      'overloaded',
      `The server has no room for this body beside the others that it holds, which may take ${this.#limit} bytes in all. Try again shortly. ${howToRaise('inflight_bytes')}`,
    );
  }

  /** Call this when the body is no longer kept. */
  release(): void {
    used -= this.#bytes;
    this.#bytes = 0;
    for (const tryAgain of waiting.values()) tryAgain();
  }

  #take(bytes: number): boolean {
    const others = used - this.#bytes;
    // A body that is alone may pass the limit, or it could never be sent.
    if (others > 0 && others + bytes > this.#limit) return false;
    used = others + bytes;
    this.#bytes = bytes;
    return true;
  }

  async #waitFor(bytes: number): Promise<boolean> {
    // Two half-read bodies could each wait for the other's room, so the second gives way at once.
    if (this.#bytes > 0 && [...waiting.keys()].some((other) => other.#bytes > 0)) return false;
    return new Promise((resolve) => {
      const end = (hasRoom: boolean): void => {
        clearTimeout(timer);
        waiting.delete(this);
        resolve(hasRoom);
      };
      const timer = setTimeout(end, WAIT_MILLISECONDS, false);
      waiting.set(this, () => (this.#take(bytes) ? end(true) : undefined));
    });
  }
}
