// Loaded into a program with --import. It stops the program at the point in DRILL_CRASH: see crash.ts.
import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';

// The command line loads its drivers in this way, and `import` would give other copies.
const require = createRequire(import.meta.url);
const { steps, when } = JSON.parse(process.env.DRILL_CRASH);
const awaited = steps.map((step) => new RegExp(step));

function stop() {
  if (when !== 'during') process.kill(process.pid, 'SIGKILL');
  // A kill from outside that comes late must still find the program here.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600_000);
  process.exit(1);
}

/** Gives `object` its own `method`, since SQLite's cannot be replaced. */
function watch(object, method, sqlOf) {
  const original = object[method];
  function value(...args) {
    const isLast = awaited[0]?.test(sqlOf(...args)) && awaited.shift() && awaited.length === 0;
    if (!isLast) return original.apply(this, args);
    if (when === 'before') stop();
    if (when === 'during') writeSync(1, 'now\n');
    const result = original.apply(this, args);
    return result instanceof Promise ? result.finally(stop) : stop();
  }
  Object.defineProperty(object, method, { value });
}

if (process.env.HOLDPOINT_STORE.startsWith('postgres')) {
  watch(require('pg').Client.prototype, 'query', (query) => query.text ?? query);
} else {
  const { DatabaseSync } = require('@photostructure/sqlite');
  const { prepare } = DatabaseSync.prototype;
  function value(text) {
    const statement = prepare.call(this, text);
    for (const method of ['run', 'all']) watch(statement, method, () => text);
    return statement;
  }
  DatabaseSync.prototype = Object.create(DatabaseSync.prototype, { prepare: { value } });
  watch(DatabaseSync.prototype, 'exec', (script) => script);
}
