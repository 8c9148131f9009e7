// Loaded into each server before its own code, to say what the process has used when the benchmark asks.
import { monitorEventLoopDelay } from 'node:perf_hooks';

const delays = monitorEventLoopDelay({ resolution: 1 });

const ANSWERS = {
  /** In milliseconds, on all of its threads. */
  cpu: () => (process.cpuUsage().user + process.cpuUsage().system) / 1000,
  /** The bytes that are still in use after a collection. */
  kept() {
    // Buffers that one collection finds are freed only by the next.
    for (let pass = 0; pass < 2; pass++) globalThis.gc();
    return process.memoryUsage().heapUsed + process.memoryUsage().external;
  },
  watchStalls: () => (delays.reset(), delays.enable()),
  /** In milliseconds, since `watchStalls`. */
  longestStall: () => (delays.disable(), delays.max / 1e6),
};

process.on('message', (question) => process.send(ANSWERS[question]()));
process.channel.unref();
