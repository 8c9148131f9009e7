#!/usr/bin/env node
import { compileBundle, runBundle } from './run-bundle.js';

try {
  runBundle(compileBundle().script);
} catch (error) {
  console.error(`Holdpoint could not start: ${String(error)}. Install it again.`);
  // An outage. Node's own status for a crash is 1, which a script would read as a refusal.
  process.exitCode = 3;
}
