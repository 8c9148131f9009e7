import type { Dispatcher } from 'undici';

export interface ReplyHead {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
}

interface Waiting<T> {
  readonly resolve: (value: T) => void;
  readonly reject: (error: unknown) => void;
}

const MOST_BUFFERED_BYTES = 64 * 1024;
const LINGER_MILLISECONDS = 1000;
const END = { done: true, value: undefined } as const;

/**
 * Takes one reply from undici, and gives its body no faster than it is read. undici's own `request` makes a
 * Node stream for each reply, which a gateway pays for on every call.
 */
export class ReplyReader implements Dispatcher.DispatchHandler, AsyncIterableIterator<Uint8Array> {
  readonly #signal: AbortSignal;
  readonly #chunks: Uint8Array[] = [];
  #bufferedBytes = 0;
  #controller: Dispatcher.DispatchController | undefined;
  #head: ReplyHead | undefined;
  #waitingForHead: Waiting<ReplyHead> | undefined;
  #waitingForChunk: Waiting<IteratorResult<Uint8Array>> | undefined;
  #ended = false;
  #failure: Error | undefined;
  #linger: NodeJS.Timeout | undefined;

  /** For a success, this waits for the first byte of the body too. */
  readonly begun = new Promise<ReplyHead>((resolve, reject) => (this.#waitingForHead = { resolve, reject }));

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    signal.addEventListener('abort', this.#abort);
  }

  readonly #abort = (): void => this.#controller?.abort(this.#signal.reason as Error);

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.#signal.aborted) this.#abort();
  }

  onResponseStart(_controller: unknown, status: number, headers: ReplyHead['headers']): void {
    if (status < 200) return;
    this.#head = { status, headers };
    if (status >= 300) this.#begin();
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Uint8Array): void {
    if (this.#linger || chunk.length === 0) return;
    this.#begin();
    const reader = this.#takeReader();
    if (reader) return reader.resolve({ done: false, value: chunk });
    this.#chunks.push(chunk);
    if ((this.#bufferedBytes += chunk.length) > MOST_BUFFERED_BYTES) controller.pause();
  }

  onResponseEnd(): void {
    this.#end();
    this.#begin();
    this.#takeReader()?.resolve(END);
  }

  onResponseError(_controller: unknown, error: Error): void {
    this.#end();
    this.#failure = error;
    this.#waitingForHead?.reject(error);
    this.#takeReader()?.reject(error);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<Uint8Array>> {
    const value = this.#chunks.shift();
    if (value) {
      if ((this.#bufferedBytes -= value.length) === 0 && !this.#ended) this.#controller?.resume();
      return Promise.resolve({ done: false, value });
    }
    if (this.#failure) return Promise.reject(this.#failure);
    if (this.#ended) return Promise.resolve(END);
    return new Promise((resolve, reject) => (this.#waitingForChunk = { resolve, reject }));
  }

  /** A stream is left at its last event. Letting it close by itself keeps the connection for the next call. */
  return(): Promise<IteratorResult<Uint8Array>> {
    if (!this.#ended) {
      const giveUp = (): void => this.#controller?.abort(new Error('The rest of the reply is not needed.'));
      this.#linger ??= setTimeout(giveUp, LINGER_MILLISECONDS).unref();
      this.#controller?.resume();
    }
    return Promise.resolve(END);
  }

  #begin(): void {
    if (this.#head) this.#waitingForHead?.resolve(this.#head);
    this.#waitingForHead = undefined;
  }

  #takeReader(): Waiting<IteratorResult<Uint8Array>> | undefined {
    const reader = this.#waitingForChunk;
    this.#waitingForChunk = undefined;
    return reader;
  }

  #end(): void {
    this.#ended = true;
    clearTimeout(this.#linger);
    this.#signal.removeEventListener('abort', this.#abort);
  }
}
