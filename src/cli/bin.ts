#!/usr/bin/env node
// An `import` of it would also load the parts of the module that Node makes on demand.
const { createRequire } = process.getBuiltinModule('node:module');

try {
  // The build makes this file from main.ts.
  createRequire(import.meta.url)('./bundle.cjs');
} catch (error) {
  console.error(`Holdpoint could not start: ${String(error).split('\n', 1)[0]}. Install it again.`);
  // An outage. Node's own status for a crash is 1, which a script would read as a refusal.
  process.exitCode = 3;
}
