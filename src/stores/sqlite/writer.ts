import { Worker } from 'node:worker_threads';
import { describeError } from '../../core/errors.js';
import { StoreUnavailableError } from '../../engine/store.js';
import type { Batch } from '../durable.js';
import type { StoreFile } from './connect.js';

// Spelled from two folders up, so that it also holds from the CLI's bundle in dist/cli/chunks.
const THREAD = new URL('../../stores/sqlite/writer-thread.js', import.meta.url);

interface Waiting {
  readonly resolve: (committed: boolean) => void;
  readonly reject: (error: Error) => void;
}

/** A second connection on a thread of its own, so that this one goes on working while the disk is written. */
export class Writer {
  readonly #path: string;
  readonly #thread: Worker;
  readonly #exited: Promise<void>;
  #ready = false;
  #waiting: Waiting | undefined;

  /** Gives nothing where threads are forbidden, as under Node's permission model. */
  static start(file: StoreFile): Writer | undefined {
    try {
      return new Writer(file);
    } catch {
      return undefined;
    }
  }

  constructor(file: StoreFile) {
    this.#path = file.path;
    // A thread inherits Node's flags, and --input-type forbids a file as its entry.
    this.#thread = new Worker(`import(${JSON.stringify(THREAD)})`, { eval: true, workerData: file });
    let cause: unknown = 'its writing thread ended';
    this.#thread.on('error', (error) => (cause = error));
    this.#thread.on('message', (committed: boolean) => {
      this.#ready = true;
      this.#takeWaiting()?.resolve(committed);
    });
    this.#exited = new Promise((resolve) =>
      this.#thread.on('exit', () => {
        this.#ready = false;
        this.#takeWaiting()?.reject(this.#unconfirmed(cause));
        resolve();
      }),
    );
    this.#thread.unref();
  }

  /** False while the thread starts, and for good if it cannot start or has ended. */
  get isReady(): boolean {
    return this.#ready;
  }

  /**
   * Commits the batch only if no other connection has committed since the call before this one. Whatever
   * was read since then is thus known to have been current. One call at a time.
   */
  commitIfAlone(batch: Batch): Promise<boolean> {
    if (!this.#ready) return Promise.resolve(false);
    return new Promise((resolve, reject) => {
      this.#thread.postMessage(batch);
      this.#waiting = { resolve, reject };
      this.#thread.ref();
    });
  }

  close(): Promise<void> {
    this.#thread.ref();
    this.#thread.postMessage(null);
    return this.#exited;
  }

  #takeWaiting(): Waiting | undefined {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    if (waiting) this.#thread.unref();
    return waiting;
  }

  #unconfirmed(cause: unknown): StoreUnavailableError {
    return new StoreUnavailableError(
      `The store ${this.#path} did not confirm a write: ${describeError(cause)}. All of it or none of it was kept. Check which before repeating it.`,
      { cause },
    );
  }
}
