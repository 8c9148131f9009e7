import { Readable } from 'node:stream';

/** Standard input that throws what no command expects, as a bug would. */
export function faultyInput(): Readable {
  return new Readable({
    read() {
      this.destroy(new TypeError('An injected fault.'));
    },
  });
}
